package io.lockbench.adapters.result;

import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** A hidden file with the id and start time of the process that is writing a run directory. */
public final class WriterMark implements AutoCloseable {
    private static final String FILE_NAME = ".writer";

    private final Path file;

    public WriterMark(RunDirectory directory) {
        this.file = directory.path().resolve(FILE_NAME);
        try {
            Files.writeString(file, describeProcess(ProcessHandle.current()));
        } catch (IOException e) {
            throw new EnvironmentException("cannot write " + file, e);
        }
    }

    private static String describeProcess(ProcessHandle process) {
        return process.pid() + " " + process.info().startInstant().orElse(Instant.EPOCH);
    }

    /** Returns false if the process has ended, even by a kill, or runs on another machine. */
    public static boolean isWriterAlive(RunDirectory directory) {
        try {
            String description = Files.readString(directory.path().resolve(FILE_NAME));
            return ProcessHandle.of(NumberUtils.toLong(StringUtils.substringBefore(description, ' ')))
                    .map(WriterMark::describeProcess)
                    .filter(description::equals)
                    .isPresent();
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void close() {
        var _ = file.toFile().delete();
    }
}
