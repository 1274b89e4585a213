package io.lockbench.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** An external process started as a user would start it. Tracks the descendants observed while waiting. */
public final class LaunchedProcess implements AutoCloseable {
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout"));

    private static final Duration TIMEOUT = Duration.ofMinutes(Boolean.getBoolean("full") ? 15 : 3);

    private final Process process;
    private final Path logFile;
    private final Set<ProcessHandle> observedDescendants = ConcurrentHashMap.newKeySet();

    public LaunchedProcess(Path directory, Map<String, String> environment, List<String> command) throws IOException {
        this.logFile = Files.createTempFile(directory, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile());
        builder.environment().putAll(environment);
        if (!Boolean.getBoolean("full")) {
            // A reduced run is too short to gain from the optimising compiler.
            builder.environment()
                    .merge("LOCKBENCH_JAVA_OPTS", "-XX:TieredStopAtLevel=1", (options, added) -> options + " " + added);
        }
        this.process = builder.start();
    }

    public static LaunchedProcess startLockBench(Path directory, String... arguments) throws IOException {
        return new LaunchedProcess(
                directory,
                Map.of(),
                Stream.concat(Stream.of(CHECKOUT.resolve("lockbench").toString()), Stream.of(arguments))
                        .toList());
    }

    /** Returns the path of the program {@code name}, and installs it first if it is not on the PATH. */
    public static String findProgram(String name) throws IOException {
        Process lookupProcess = new ProcessBuilder(
                        "sh",
                        "-c",
                        "command -v \"$1\" || \"$0\" \"$1\"",
                        CHECKOUT.resolve("scripts/install-program").toString(),
                        name)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String path = new String(lookupProcess.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(path).as("the path of " + name).isNotEmpty();
        return path;
    }

    public static int findFreePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0)) {
            return socket.getLocalPort();
        }
    }

    public String readOutput() throws IOException {
        return Files.readString(logFile);
    }

    public void awaitOutput(String text) throws IOException {
        awaitCondition(() -> readOutput().contains(text) || !process.isAlive());
        assertThat(readOutput()).contains(text);
    }

    public int awaitExit() {
        awaitCondition(() -> !process.isAlive());
        return process.exitValue();
    }

    public void awaitCondition(Callable<Boolean> condition) {
        await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(300)).until(() -> {
            process.descendants().forEach(observedDescendants::add);
            return condition.call();
        });
    }

    /** Returns the command lines of the observed descendants that are alive. A zombie has no command line. */
    public List<String> listChildCommands() {
        return observedDescendants.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(child -> child.info().commandLine().stream())
                .toList();
    }

    public void awaitNoChildren() {
        assertThat(observedDescendants).isNotEmpty();
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(listChildCommands()).isEmpty());
    }

    /**
     * Sends {@code signal}. Set {@code includeDescendants} to emulate Ctrl-C, which a terminal sends to the whole
     * foreground process group; {@code kill} signals only one process.
     */
    public void sendSignal(String signal, boolean includeDescendants) throws IOException {
        Stream<ProcessHandle> targets = Stream.concat(
                Stream.of(process.toHandle()), includeDescendants ? process.descendants() : Stream.empty());
        signalProcesses(signal, targets);
    }

    public void killChild(String program) throws IOException {
        signalProcesses(
                "KILL",
                process.descendants()
                        .filter(child -> child.info().command().orElse("").endsWith(program)));
    }

    private static void signalProcesses(String signal, Stream<ProcessHandle> targets) throws IOException {
        String processIds = targets.map(target -> String.valueOf(target.pid())).collect(joining(" "));
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + processIds)
                .start()
                .onExit()
                .join();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
