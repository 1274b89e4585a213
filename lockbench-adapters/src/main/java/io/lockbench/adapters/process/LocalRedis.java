package io.lockbench.adapters.process;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Starts a private Redis or Valkey from a local executable. */
final class LocalRedis {
    private LocalRedis() {}

    static Server startServer(Program.Installation program, String password, Consumer<ServerExit> exitListener) {
        return LocalServers.startInDirectory(PrivateDirectory.createInCache("redis"), directory -> {
            Path config = directory.writeFile(
                    "redis.conf",
                    "requirepass " + password + "\nsave \"\"\nrepl-diskless-sync yes\nrepl-diskless-sync-delay 0\n");
            List<String> command = List.of(
                    program.path().toString(),
                    config.toString(),
                    "--bind",
                    Server.LOOPBACK,
                    "--dir",
                    directory.getPath().toString());
            return LocalServers.startOnFreePort(
                    directory,
                    exitListener,
                    port -> Server.createRedisUrl(Server.LOOPBACK, port, password),
                    port -> ChildProcess.startWithWatchdog(
                            "redis-server",
                            Processes.appendArguments(command, "--port", String.valueOf(port)),
                            line -> line.contains("Ready to accept")));
        });
    }
}
