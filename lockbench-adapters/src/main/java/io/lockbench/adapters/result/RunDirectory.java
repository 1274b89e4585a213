package io.lockbench.adapters.result;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The output directory of one run. Its files are replaced atomically. */
public record RunDirectory(Path path) {
    private static final String RESULT_FILE_NAME = "result.json";

    private static final DateTimeFormatter TIMESTAMP_FORMAT =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneId.systemDefault());

    /** Creates a directory in {@code parent}, named after the start time and the scenario. */
    public static RunDirectory createIn(Path parent, Result initialResult) {
        String name = TIMESTAMP_FORMAT.format(initialResult.started()) + "-"
                + initialResult.scenario().name().replaceAll("[^\\p{L}\\p{N}_-]", "_");
        Path path = parent.resolve(name);
        for (int suffix = 2; !tryCreateResultFile(path, initialResult); suffix++) {
            path = parent.resolve(name + "-" + suffix);
        }
        return new RunDirectory(path);
    }

    /** Uses {@code path} itself, which must not exist or must be an empty directory. */
    public static RunDirectory createAt(Path path, Result initialResult) {
        if (!tryCreateResultFile(path, initialResult)) {
            throw new InvalidInputException(
                    path
                            + " already exists and is not an empty directory. LockBench never overwrites a run; specify a new directory.");
        }
        return new RunDirectory(path);
    }

    /**
     * Creates the result file exclusively, so that only one concurrent run gets {@code path}. Returns false if
     * {@code path} is in use.
     */
    private static boolean tryCreateResultFile(Path path, Result initialResult) {
        if (Files.exists(path) && !isEmptyDirectory(path)) {
            return false;
        }
        try {
            Files.writeString(
                    Files.createDirectories(path).resolve(RESULT_FILE_NAME),
                    ResultCodec.encodeResult(initialResult),
                    StandardOpenOption.CREATE_NEW);
            return true;
        } catch (IOException e) {
            if (e instanceof FileAlreadyExistsException && Files.isDirectory(path)) {
                return false;
            }
            throw new InvalidInputException(
                    "cannot write the results to " + path + " (" + e + "). Specify another directory with --out.");
        }
    }

    private static boolean isEmptyDirectory(Path path) {
        try (Stream<Path> entries = Files.list(path)) {
            return entries.findAny().isEmpty();
        } catch (IOException e) {
            return false;
        }
    }

    public Path getResultFile() {
        return path.resolve(RESULT_FILE_NAME);
    }

    public boolean hasResult() {
        return Files.exists(getResultFile());
    }

    public Result readResult() {
        if (!hasResult()) {
            throw new InvalidInputException(path + " is not a run directory: it has no " + RESULT_FILE_NAME);
        }
        return ResultCodec.decodeResult(getResultFile());
    }

    public void saveResult(Result result) {
        writeAtomically(RESULT_FILE_NAME, ResultCodec.encodeResult(result));
    }

    /** Writes {@code reports}, a map from file name to content. */
    public void writeReports(Map<String, String> reports) {
        reports.forEach(this::writeAtomically);
    }

    /** Deletes the directory of a run without trials, so that its name can be reused. */
    public void deleteDirectory() {
        try {
            Files.delete(getResultFile());
            Files.delete(path);
        } catch (IOException e) {
            // The directory contains another file, or is in use by another process.
        }
    }

    /**
     * Syncs a temporary file and renames it, so that a full disk or a crash leaves either the old or the new content.
     */
    private void writeAtomically(String name, String text) {
        Path temporaryFile = path.resolve("." + name + ".partial");
        try {
            Files.writeString(
                    temporaryFile,
                    text,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DSYNC);
            Files.move(temporaryFile, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            var _ = temporaryFile.toFile().delete();
            throw new EnvironmentException("cannot write " + path.resolve(name), e);
        }
    }
}
