package io.lockbench.adapters.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.util.FileSystemUtils;

/** A small JVM that cleans up when its input closes, on any exit of LockBench. Replaces shell scripts on Windows. */
public final class Watchdog {
    /** Lets the server that uses the directory exit first. */
    private static final Duration DELETE_DELAY = Duration.ofSeconds(1);

    private Watchdog() {}

    static ChildProcess watchProcess(long processId) {
        return startWatchdog("kill", String.valueOf(processId));
    }

    static ChildProcess watchDirectory(Path directory) {
        return startWatchdog("delete", directory.toString());
    }

    private static ChildProcess startWatchdog(String action, String target) {
        return new ChildProcess(
                "the watchdog",
                List.of(
                        Processes.JAVA,
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Watchdog.class.getName(),
                        action,
                        target),
                _ -> false);
    }

    /** Takes {@code kill PROCESS_ID} or {@code delete DIRECTORY}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments[0].equals("kill")) {
            // A handle that is obtained now cannot kill a later process with the same id.
            Optional<ProcessHandle> process = ProcessHandle.of(Long.parseLong(arguments[1]));
            System.in.transferTo(OutputStream.nullOutputStream());
            process.ifPresent(ProcessHandle::destroyForcibly);
        } else {
            System.in.transferTo(OutputStream.nullOutputStream());
            Thread.sleep(DELETE_DELAY);
            FileSystemUtils.deleteRecursively(Path.of(arguments[1]));
        }
    }
}
