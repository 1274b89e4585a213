package io.lockbench.app.cli;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.report.ReportFile;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An output file specified by a command-line option. {@code path} is null if the option is absent. */
record OutputFile(String option, @Nullable Path path) {
    /** Validates {@code path}, so that an unwritable path is rejected before the run starts. */
    OutputFile {
        if (path != null && (Files.isDirectory(path) || path.endsWith(ReportFile.RESULT.getFileName()))) {
            throw new InvalidInputException(option + " must not be a directory or result.json, but is " + path);
        }
        if (path != null) {
            try {
                checkWritable(path.toAbsolutePath());
            } catch (IOException e) {
                throw new InvalidInputException(
                        "%s: cannot write %s (%s). Choose another path".formatted(option, path, e));
            }
        }
    }

    /** Neither creates nor truncates {@code file}, because later validation may still reject the run. */
    private static void checkWritable(Path file) throws IOException {
        if (Files.exists(file)) {
            if (!Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            }
            return;
        }
        Path ancestor = requireNonNull(file.getParent());
        while (!Files.exists(ancestor, LinkOption.NOFOLLOW_LINKS) && ancestor.getParent() != null) {
            ancestor = ancestor.getParent();
        }
        if (!Files.isDirectory(ancestor)) {
            throw new NotDirectoryException(ancestor.toString());
        }
        // Permission bits do not show whether a file system accepts new files.
        Files.delete(Files.createTempFile(ancestor, ".lockbench", null));
    }

    /**
     * Writes the file after the verdict has been printed. A failure is reported on {@code err}, not thrown.
     *
     * @return {@code verdictExitCode}, or {@link ExitCodes#ENVIRONMENT} if that was 0 and the write failed
     */
    int writeAfterVerdict(Supplier<String> contentSupplier, int verdictExitCode, PrintWriter err) {
        try {
            writeContent(contentSupplier);
            return verdictExitCode;
        } catch (EnvironmentException e) {
            err.println("lockbench: " + e.getMessage());
            return verdictExitCode == ExitCodes.OK ? ExitCodes.ENVIRONMENT : verdictExitCode;
        }
    }

    private void writeContent(Supplier<String> contentSupplier) {
        if (path != null) {
            try {
                Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
                Files.writeString(path, contentSupplier.get());
            } catch (IOException e) {
                throw new EnvironmentException("cannot write " + path + " for " + option, e);
            }
        }
    }
}
