package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InitCommandTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    void sqlStarterRunsAndRecommendsItsFix(DatabaseEngine engine) {
        String file = directory.resolve("mine.yaml").toString();

        assertThat(Cli.runCommand("init", "sql", file).out()).contains("Next: lockbench run " + file);
        Cli run = Cli.runScenario(
                file,
                directory.resolve("run"),
                "--set repeats=1 --set warmup=0s --set hold=300ms --set database.engine=" + engine.getKey());
        assertThat(run.exitCode()).as(run.toString()).isZero();
        assertThat(run.out().replace('\n', ' ')).contains("Choose locked");
    }

    @Test
    void serviceStarterTakesCommandAsOneArgumentOrSeveral() throws IOException {
        Path quotedFile = directory.resolve("quoted.yaml");
        Path splitFile = directory.resolve("split.yaml");

        Cli quoted = Cli.runCommand("init", "service", quotedFile.toString(), "curl -v 127.0.0.1:1 -b 'a=hunter2'");
        Cli.runCommand("init", "service", splitFile.toString(), "curl", "-v", "127.0.0.1:1", "-b", "a=hunter2");

        assertThat(quoted.out()).contains("SERVICE_COOKIE: the value of the header Cookie");
        assertThat(quoted + Files.readString(quotedFile)).doesNotContain("hunter2");
        assertThat(splitFile).hasSameTextualContentAs(quotedFile);
    }

    @Test
    void keepsExistingFile() throws IOException {
        Path file = Files.writeString(directory.resolve("mine.yaml"), "mine");

        assertThat(Cli.runCommand("init", "sql", file.toString()).exitCode()).isEqualTo(ExitCodes.INVALID_INPUT);
        assertThat(file).hasContent("mine");
    }
}
