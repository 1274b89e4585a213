package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.web.TestApp;
import io.lockbench.domain.experiment.Result;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteEngineTest {
    @TempDir
    private Path directory;

    @Test
    void runOnInstanceRecordsOnlyItsEngineThoughNoShopHasUsedIt() {
        Path outputDirectory = directory.resolve("out");
        try (TestApp app = new TestApp(directory)) {
            Cli.runCommand(Stream.concat(
                            Stream.of(
                                    "run",
                                    "bleed",
                                    "--strategy",
                                    "PESSIMISTIC",
                                    "--instance",
                                    app.getUrl(),
                                    "--out",
                                    outputDirectory.toString()),
                            Stream.of(
                                            "database.engine=postgresql",
                                            "repeats=1",
                                            "warmup=0s",
                                            "hold=5ms",
                                            "probe.rate=0",
                                            "storm.orders=4",
                                            "storm.writers=2")
                                    .map(setting -> "--set=" + setting))
                    .toArray(String[]::new));
        }
        Result result = Cli.readResult(outputDirectory);

        assertThat(result.trials().getFirst().audit().storedOrders()).isEqualTo(4);
        assertThat(result.environment().keySet())
                .contains("postgresql.version", "postgresql.server")
                .noneMatch(key -> key.startsWith("mysql."));
    }
}
