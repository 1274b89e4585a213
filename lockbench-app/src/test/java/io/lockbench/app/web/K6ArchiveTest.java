package io.lockbench.app.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs an archive with real k6, as k6-operator's initializer and runners do. */
class K6ArchiveTest {
    private static final String RUNNER_COMMAND =
            "k6 run --quiet --no-usage-report --address= --include-system-env-vars ";

    @TempDir
    private Path directory;

    private void assertExitCode(int expectedExitCode, String appUrl, String commands) throws IOException {
        Map<String, String> environment = Map.of(
                "LOCKBENCH_URL",
                appUrl,
                "K6_BINARY",
                LaunchedProcess.findProgram("k6"),
                "K6_AUTO_EXTENSION_RESOLUTION",
                "false");
        String script = "k6() { \"$K6_BINARY\" \"$@\"; }\n"
                + commands.replace("k6/bleed.js", "'" + LaunchedProcess.CHECKOUT.resolve("k6/bleed.js") + "'");
        try (LaunchedProcess shell = new LaunchedProcess(directory, environment, List.of("bash", "-ec", script))) {
            assertThat(shell.awaitExit()).as(shell.readOutput()).isEqualTo(expectedExitCode);
        }
    }

    @Test
    @Tag("full")
    @Tag("full")
    void documentedArchivePassesOnARunner() throws IOException {
        String documentedCommands = Files.readAllLines(LaunchedProcess.CHECKOUT.resolve("docs/scaling.md")).stream()
                .filter(line -> line.startsWith("shop=$(k6 ") || line.startsWith("k6 archive "))
                .collect(joining("\n"))
                .replace("ORDERS=400", "ORDERS=4 -e WARMUP_S=0 -e IDLE_S=1 -e DEADLINE_S=1");
        try (TestApp app = new TestApp(directory)) {
            assertExitCode(
                    0,
                    app.getUrl(),
                    documentedCommands + "\nexport PHASE=load SHOP_ID=$shop INSTANCES=2\n"
                            + "k6 archive --include-system-env-vars -O inspected.tar archive.tar; k6 inspect inspected.tar\n"
                            + RUNNER_COMMAND
                            + "--execution-segment-sequence 0,1/2,1 --execution-segment 0:1/2 archive.tar");
        }
    }

    @Test
    void rejectsArchiveOfAnotherPhaseOrLoad() throws IOException {
        String runnerCommand = "; PHASE=load SHOP_ID=0123456789abcdef " + RUNNER_COMMAND;
        String unusedUrl = "http://127.0.0.1:" + LaunchedProcess.findFreePort();

        assertExitCode(108, unusedUrl, "k6 archive k6/bleed.js" + runnerCommand + "archive.tar");
        assertExitCode(
                108, unusedUrl, "k6 archive -e PHASE=load k6/bleed.js" + runnerCommand + "-e ORDERS=9 archive.tar");
    }
}
