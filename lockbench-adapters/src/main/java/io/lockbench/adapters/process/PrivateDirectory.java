package io.lockbench.adapters.process;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A directory that only the current user can read, and that is removed even if LockBench is killed. */
public final class PrivateDirectory implements AutoCloseable {
    private static final Duration REMOVE_TIMEOUT = Duration.ofSeconds(10);

    // The sleep lets the server that uses the directory exit first.
    private static final String CLEANUP_SCRIPT = "trap '' HUP INT TERM; read -r _; sleep 1; exec \"$@\"";

    // rm is safe against a concurrent replacement with symbolic links, in a directory that another user owns.
    private static final String REMOVE_SCRIPT = "directory=$1; shift; \"$@\" >/dev/null 2>&1; rm -rf \"$directory\"";

    private final Path path;
    private final List<String> removeCommand;
    private final ChildProcess cleanupProcess;

    /**
     * @param hint what the user can do if {@code parent} is not writable
     * @param releaseCommandFactory returns a command to run before the directory is removed, or an empty list
     */
    PrivateDirectory(Path parent, String prefix, String hint, Function<Path, List<String>> releaseCommandFactory) {
        try {
            this.path = Files.createTempDirectory(Files.createDirectories(parent.toAbsolutePath()), prefix + "-");
        } catch (IOException e) {
            throw new EnvironmentException("cannot create a directory in %s (%s)".formatted(parent, hint), e);
        }
        this.removeCommand = Stream.concat(
                        Stream.of("/bin/sh", "-c", REMOVE_SCRIPT, "lockbench-remove", path.toString()),
                        releaseCommandFactory.apply(path).stream())
                .toList();
        List<String> cleanupCommand = Stream.concat(
                        Stream.of("/bin/sh", "-c", CLEANUP_SCRIPT, "lockbench-cleanup"), removeCommand.stream())
                .toList();
        this.cleanupProcess = Processes.IS_WINDOWS
                ? Watchdog.watchDirectory(path)
                : new ChildProcess("the cleanup process", Processes.detachFromProcessGroup(cleanupCommand), _ -> false);
    }

    /**
     * Creates a data directory in the user's cache. The temporary directory is often in memory, where fsync has no
     * cost.
     */
    static PrivateDirectory createInCache(String prefix) {
        return createInCache(prefix, _ -> List.of());
    }

    static PrivateDirectory createInCache(String prefix, Function<Path, List<String>> releaseCommandFactory) {
        String cache = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        Path parent = (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache)).resolve("lockbench");
        return new PrivateDirectory(
                parent, prefix, "set XDG_CACHE_HOME to use another directory", releaseCommandFactory);
    }

    public static PrivateDirectory createTemporary(String prefix) {
        return new PrivateDirectory(
                Path.of(System.getProperty("java.io.tmpdir")),
                prefix,
                "set LOCKBENCH_JAVA_OPTS=-Djava.io.tmpdir=DIRECTORY to use another directory",
                _ -> List.of());
    }

    public Path getPath() {
        return path;
    }

    Path writeFile(String name, String text) {
        try {
            return Files.writeString(path.resolve(name), text);
        } catch (IOException e) {
            throw new EnvironmentException("cannot write in " + path, e);
        }
    }

    String getFileSystemType() {
        try {
            return Files.getFileStore(path).type();
        } catch (IOException e) {
            return "an unknown file system";
        }
    }

    @Override
    public void close() {
        boolean isRemoved = Processes.IS_WINDOWS
                ? FileSystemUtils.deleteRecursively(path.toFile())
                : Waits.callUninterruptibly(() ->
                        Processes.readOutput(removeCommand, REMOVE_TIMEOUT).isPresent());
        if (isRemoved) {
            cleanupProcess.close();
        }
    }
}
