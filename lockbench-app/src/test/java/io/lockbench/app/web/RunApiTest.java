package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.result.WriterMark;
import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.experiment.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunApiTest {
    private static final String SMALL_SETTINGS =
            "'via': 'direct', 'warmup': '0s', 'probe.rate': 0, 'storm': {'orders': 6, 'writers': 3}";
    private static final String LONG_RUN_REQUEST = "{'scenario': {" + SMALL_SETTINGS + ", 'repeats': 100}}";

    @TempDir
    private Path resultsDirectory;

    private static String submitRun(TestApp app, String body) {
        TestApp.Response response = app.post("/api/runs", body);
        assertThat(response.status()).as(response.body()).isEqualTo(202);
        return response.getHeader("Location");
    }

    private static String getRunState(TestApp app, String runPath) {
        return app.get(runPath).parseJson().path("state").asString();
    }

    @Test
    void runCanBePolledAndReportsPersistAcrossRestart() throws IOException {
        String runPath;
        try (TestApp app = new TestApp(resultsDirectory)) {
            runPath = submitRun(
                    app,
                    "{'scenario': 'bleed', 'strategies': ['pessimistic'], 'set': {" + SMALL_SETTINGS
                            + "}, 'vary': {'pool.size': [1, 2]}}");
            await().atMost(Durations.MINUTE)
                    .until(() -> getRunState(app, runPath).equals("finished"));

            assertThat(app.post(runPath + "/cancel", "").status()).isEqualTo(409);
        }
        RunDirectory killedRunDirectory = RunDirectory.createAt(
                resultsDirectory.resolve("killed"), Result.createInitial(TestServers.parseScenario("")));
        Files.writeString(
                Files.createDirectory(resultsDirectory.resolve("corrupt")).resolve("result.json"), "{");

        try (TestApp app = new TestApp(resultsDirectory)) {
            assertThat(app.get("/api/runs").parseJson().values())
                    .extracting(runJson -> runJson.path("state").asString())
                    .containsExactly("interrupted", "finished");
            // invalid_trials counts the trials that other processes disturbed, which were repeated.
            assertThat(app.get(runPath + "/summary.csv").body())
                    .containsPattern("PESSIMISTIC pool.size=2,PESSIMISTIC,3,\\d,18,18,");
            assertThat(app.get(runPath + "/verdict").body()).contains("as-expected", "Choose PESSIMISTIC");
            for (ReportFile file : ReportFile.values()) {
                assertThat(app.get(runPath + "/" + file.getFileName()).body())
                        .isEqualTo(Files.readString(resultsDirectory
                                .resolve(runPath.substring("/api/runs/".length()))
                                .resolve(file.getFileName())));
            }
            assertThat(app.get("/api/runs/" + killedRunDirectory.path().getFileName() + "/report.md")
                            .body())
                    .contains("The run was interrupted");
            assertThat(app.get("/api/runs/nothing").status()).isEqualTo(404);
        }
    }

    @Test
    void runsExecuteSeriallyFromBoundedQueueAndCanBeCancelled() {
        List<String> contentsBefore = TestServers.listContents();
        try (TestApp app = new TestApp(resultsDirectory)) {
            String firstRunPath = submitRun(app, LONG_RUN_REQUEST);
            List<String> queuedRunPaths = Stream.generate(() -> submitRun(app, LONG_RUN_REQUEST))
                    .limit(RunQueue.MAX_WAITING_COUNT)
                    .toList();
            assertThat(app.post("/api/runs", LONG_RUN_REQUEST).status()).isEqualTo(429);
            await().atMost(Durations.MINUTE)
                    .until(() ->
                            app.get(firstRunPath).parseJson().path("trialsDone").asInt() > 0);

            assertThat(app.get(firstRunPath).parseJson().path("step").asString())
                    .startsWith("round ");
            assertThat(app.get(firstRunPath + "/report.md").status()).isEqualTo(409);
            assertThat(WriterMark.isWriterAlive(
                            new RunDirectory(resultsDirectory.resolve(firstRunPath.substring("/api/runs/".length())))))
                    .isTrue();
            assertThat(queuedRunPaths)
                    .allMatch(runPath -> getRunState(app, runPath).equals("queued"));
            assertThat(app.post(queuedRunPaths.getFirst() + "/cancel", "").body())
                    .contains("interrupted");
            assertThat(app.post(firstRunPath + "/cancel", "").status()).isEqualTo(202);
            await().atMost(Durations.MINUTE)
                    .until(() -> getRunState(app, queuedRunPaths.get(1)).equals("running"));

            assertThat(getRunState(app, firstRunPath)).isEqualTo("interrupted");
            assertThat(app.get(firstRunPath + "/result.json")
                            .parseJson()
                            .path("trials")
                            .size())
                    .isPositive();
            assertThat(app.post("/api/runs", "{'scenario': {'transaction.steps': ['DO 1']}}")
                            .body())
                    .contains("only the stock workload");
            assertThat(app.post("/api/runs", "{'scenario': '../mine.yaml'}").body())
                    .contains("unknown scenario");
            assertThat(app.post("/api/runs", "{'scenario': 'bleed', 'set': {'hold': 10}}")
                            .body())
                    .contains("hold needs a unit");
        }
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }
}
