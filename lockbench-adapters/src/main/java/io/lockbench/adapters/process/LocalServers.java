package io.lockbench.adapters.process;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The steps that every private server from a local executable shares. */
final class LocalServers {
    private static final int MAX_BIND_ATTEMPT_COUNT = 5;

    private LocalServers() {}

    /** Removes {@code directory} if {@code starter} fails. */
    static Server startInDirectory(PrivateDirectory directory, Function<PrivateDirectory, Server> starter) {
        try {
            return starter.apply(directory);
        } catch (RuntimeException e) {
            directory.close();
            throw e;
        }
    }

    /** Starts the server, and retries on another port if a different process binds the port first. */
    static Server startOnFreePort(
            PrivateDirectory directory,
            Consumer<ServerExit> exitListener,
            IntFunction<ServerUrl> urlFactory,
            IntFunction<ChildProcess> starter) {
        for (int attempt = 1; ; attempt++) {
            int port = findFreePort();
            ChildProcess server = starter.apply(port);
            try {
                server.waitUntilReady();
            } catch (RuntimeException e) {
                server.close();
                if (attempt < MAX_BIND_ATTEMPT_COUNT && server.outputContains("already in use")) {
                    continue;
                }
                throw e;
            }
            server.addExitListener(exitListener);
            RestartableProcess process = new RestartableProcess(server, () -> {
                ChildProcess restarted = starter.apply(port);
                restarted.addExitListener(exitListener);
                return restarted;
            });
            return new Server(
                    urlFactory.apply(port),
                    "private, on " + directory.getFileSystemType(),
                    () -> {
                        process.terminateProcess();
                        directory.close();
                    },
                    process);
        }
    }

    static int findFreePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new EnvironmentException("cannot find a free port", e);
        }
    }
}
