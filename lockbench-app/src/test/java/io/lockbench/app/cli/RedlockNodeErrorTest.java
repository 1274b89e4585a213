package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import io.lockbench.app.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedlockNodeErrorTest {
    @Test
    void reportShowsErrorOfNodeThatDeniesLock(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("redlock.yaml"),
                "{strategy: REDLOCK, via: direct, storm: {orders: 10, writers: 2}, probe.rate: 0, repeats: 1, warmup: 0s}");
        TestServers.REDIS.aclSetuser(
                "nolock",
                AclSetuserArgs.Builder.on()
                        .addPassword("nolock")
                        .allKeys()
                        .allCommands()
                        .removeCommand(CommandType.SET));
        try {
            Cli cli = Cli.runCommand(
                    "run",
                    file.toString(),
                    "--out",
                    directory.resolve("out").toString(),
                    "--mysql-url",
                    TestServers.getMySqlUrl(""),
                    "--redis-url",
                    "redis://nolock:nolock@" + TestServers.SERVERS.getRedis(0).url());

            assertThat(cli.out().replaceAll("\\s+", " "))
                    .as(cli.toString())
                    .contains("despite an error (Redis node 1: NOPERM");
        } finally {
            TestServers.REDIS.aclDeluser("nolock");
        }
    }
}
