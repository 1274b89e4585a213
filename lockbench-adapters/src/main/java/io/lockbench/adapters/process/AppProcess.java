package io.lockbench.adapters.process;

import java.util.ArrayList;
import java.util.List;

/** An instance of the HTTP app in a separate JVM, which isolates its CPU use and pauses from the load generator. */
public final class AppProcess implements AutoCloseable {
    /** The instance prints this prefix and its port when it starts listening. */
    public static final String READY_PREFIX = "listening on port ";

    /**
     * On shared cores, C2 is still compiling after a minute, so the first trials would be half as fast as the last. C1
     * finishes during the warm-up. The other options prevent code cache flushing, and garbage collections triggered by
     * metaspace or the code cache, from varying between trials.
     */
    public static final List<String> JVM_OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:MetaspaceSize=128m",
            "-XX:ReservedCodeCacheSize=240m",
            "-XX:-UseCodeCacheFlushing");

    private final ClassArchive classArchive = new ClassArchive();
    /** Holds Tomcat's directories, which a killed JVM cannot remove. */
    private final PrivateDirectory temporaryDirectory = PrivateDirectory.createTemporary("lockbench-instance");

    private final ChildProcess initialProcess;
    private final RestartableProcess process;
    private String setupLine = "";

    /**
     * Starts the instance without waiting for it. {@code mainClass} must take a port as its last argument, and exit
     * when its standard input closes.
     */
    public AppProcess(String mainClass, String argument) {
        this.initialProcess = startProcess(mainClass, argument, 0);
        this.process = new RestartableProcess(initialProcess, () -> {
            ChildProcess restartedProcess = startProcess(mainClass, argument, awaitPort());
            restartedProcess.writeLine(setupLine);
            return restartedProcess;
        });
    }

    private ChildProcess startProcess(String mainClass, String argument, int port) {
        List<String> command = new ArrayList<>(List.of(
                Processes.JAVA,
                "-Djava.io.tmpdir=" + temporaryDirectory.getPath(),
                "--enable-native-access=ALL-UNNAMED",
                // Otherwise the exit waits 300 ms for threads that are in a system call.
                "-XX:UserThreadWaitAttemptsAtExit=0"));
        command.addAll(JVM_OPTIONS);
        command.addAll(classArchive.getJvmOptions());
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), mainClass, argument, String.valueOf(port)));
        return new ChildProcess("the app instance", command, line -> line.startsWith(READY_PREFIX));
    }

    public void sendLine(String line) {
        setupLine = line;
        initialProcess.writeLine(line);
    }

    public int awaitPort() {
        return Integer.parseInt(initialProcess.waitUntilReady().substring(READY_PREFIX.length()));
    }

    public RestartableProcess getProcess() {
        return process;
    }

    @Override
    public void close() {
        classArchive.saveArchive(initialProcess);
        process.terminateProcess();
        temporaryDirectory.close();
    }
}
