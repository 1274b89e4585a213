package io.lockbench.app.web;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.result.WriterMark;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The run directories in one parent directory, including those written by other processes. */
final class StoredRuns {
    /** Any name that is not hidden, and cannot leave the directory. */
    private static final Pattern ID_PATTERN = Pattern.compile("(?!\\.|\\p{Alpha}:)[^/\\\\\\p{Cc}]{1,255}");

    private final Path directory;

    /** Cached by run id. A result file can be several megabytes, so a listing reads only modified files. */
    private Map<String, CachedView> cachedViews = Map.of();

    private record CachedView(long modifiedMillis, boolean isWriterAlive, Optional<RunView> view) {}

    StoredRuns(Path directory) {
        this.directory = directory;
    }

    RunDirectory createRunDirectory(Result initialResult) {
        try {
            return RunDirectory.createIn(directory, initialResult);
        } catch (InvalidInputException e) {
            throw new EnvironmentException("the server cannot write to its results directory");
        }
    }

    Optional<RunDirectory> findRunDirectory(String id) {
        return Optional.of(id)
                .filter(ID_PATTERN.asMatchPredicate())
                .map(name -> new RunDirectory(directory.resolve(name)))
                .filter(RunDirectory::hasResult);
    }

    synchronized List<RunView> listRuns() {
        Map<String, CachedView> updatedViews = new HashMap<>();
        for (String id : requireNonNullElse(directory.toFile().list(), new String[0])) {
            findRunDirectory(id).ifPresent(runDirectory -> {
                // Read before the result, so that a run that has just ended is not taken to be interrupted.
                boolean isWriterAlive = WriterMark.isWriterAlive(runDirectory);
                long modifiedMillis = runDirectory.getResultFile().toFile().lastModified();
                CachedView cachedView = cachedViews.get(id);
                updatedViews.put(
                        id,
                        cachedView != null
                                        && cachedView.modifiedMillis() == modifiedMillis
                                        && cachedView.isWriterAlive() == isWriterAlive
                                ? cachedView
                                : new CachedView(
                                        modifiedMillis, isWriterAlive, readView(id, runDirectory, isWriterAlive)));
            });
        }
        cachedViews = updatedViews;
        return updatedViews.values().stream()
                .flatMap(entry -> entry.view().stream())
                .toList();
    }

    /**
     * Returns empty if the result is unreadable, so that the other runs are still listed. A request for that {@code id}
     * reports the error.
     */
    private static Optional<RunView> readView(String id, RunDirectory runDirectory, boolean isWriterAlive) {
        try {
            return Optional.of(RunView.ofStored(id, runDirectory.readResult(), isWriterAlive));
        } catch (InvalidInputException e) {
            return Optional.empty();
        }
    }
}
