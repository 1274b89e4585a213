package io.lockbench.adapters.process;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** Caches an empty MySQL data directory per server build, because initializing one takes seconds. */
final class DataDirectoryCache {
    private DataDirectoryCache() {}

    /**
     * Copies the cached directory to {@code dataDirectory}, or runs {@code initializer} and caches the result. The
     * cached directory has no LockBench account, so it contains no secret.
     */
    static void copyOrInitialize(
            Program.Installation program, PrivateDirectory serverDirectory, Path dataDirectory, Runnable initializer) {
        Path cachedDirectory = serverDirectory
                .getPath()
                .resolveSibling(
                        "blank-mysql-" + Integer.toHexString(program.version().hashCode()));
        try {
            if (Files.isDirectory(cachedDirectory)) {
                copyDirectory(cachedDirectory, dataDirectory);
                return;
            }
            initializer.run();
            Path stagingDirectory = serverDirectory.getPath().resolve("staging");
            copyDirectory(dataDirectory, stagingDirectory);
            // The rename fails if a concurrent run has already populated the cache.
            var _ = stagingDirectory.toFile().renameTo(cachedDirectory.toFile());
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot copy MySQL's empty data directory; delete " + cachedDirectory + " if it is corrupt", e);
        }
    }

    /** Copies and flushes each file, so that disk writeback does not occur during a trial. */
    private static void copyDirectory(Path sourceDirectory, Path targetDirectory) throws IOException {
        try (Stream<Path> paths = Files.walk(sourceDirectory)) {
            // Skip the spare redo files: MySQL recreates them, and they are half of the total size.
            for (Path source :
                    paths.filter(path -> !path.toString().endsWith("_tmp")).toList()) {
                Waits.checkInterrupted();
                Path copy = Files.copy(source, targetDirectory.resolve(sourceDirectory.relativize(source)));
                if (Files.isRegularFile(copy)) {
                    try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                        channel.force(false);
                    }
                }
            }
        }
    }
}
