package io.lockbench.app.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiExamplesTest {
    @TempDir
    private Path directory;

    @Test
    void documentedCurlCommandsSucceed() throws IOException {
        String commands = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(LaunchedProcess.CHECKOUT.resolve("docs/api.md")))
                .results()
                .map(block -> block.group(1))
                .collect(joining());

        try (TestApp app = new TestApp(directory);
                LaunchedProcess shell = new LaunchedProcess(
                        directory,
                        Map.of(),
                        List.of("bash", "-ec", commands.replace("http://127.0.0.1:8080", app.getUrl())))) {
            assertThat(shell.awaitExit()).as(shell.readOutput()).isZero();
            assertThat(shell.readOutput())
                    .containsSubsequence(
                            "\"placed\"",
                            "\"placed\"",
                            "\"sold-out\"",
                            "\"quantity\":0",
                            "\"audit\":\"pass\"",
                            "# LockBench: bleed",
                            "| GATED_PESSIMISTIC | pass |");
        }
    }
}
