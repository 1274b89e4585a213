package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Json;
import io.lockbench.app.GoldenFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/** Tests compatibility with the run directories and the scenario schema of version 0.1.0. */
class ReleasedFormatTest {
    private static final Path RUNS_DIRECTORY = GoldenFiles.DIRECTORY.resolve("runs");

    @TempDir
    private Path directory;

    static Stream<String> listRuns() {
        return Stream.of(RUNS_DIRECTORY.toFile().list()).sorted();
    }

    private static List<Map<String, String>> readCsv(Path file) {
        try (MappingIterator<Map<String, String>> rows = new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .readValues(file)) {
            return rows.readAll();
        }
    }

    /** Later versions may add columns. A service reports no attempts or deadlocks, so those cells are now empty. */
    private void assertSameCells(Path goldenPath) {
        assertThat(readCsv(directory.resolve(goldenPath.getFileName())))
                .zipSatisfy(readCsv(goldenPath), (actual, expected) -> {
                    if (expected.get("strategy").equals("service")) {
                        expected.putAll(Map.of("attempts", "", "attempts_per_order", "", "deadlocks", ""));
                    }
                    assertThat(actual).containsAllEntriesOf(expected);
                });
    }

    @ParameterizedTest
    @MethodSource("listRuns")
    void readsReleasedRunWithoutDataLossOrMetricChanges(String name) throws IOException {
        Path goldenPath = RUNS_DIRECTORY.resolve(name);
        Files.copy(goldenPath.resolve("result.json"), directory.resolve("result.json"));

        Cli report = Cli.runCommand("report", directory.toString());

        assertThat(report.err()).isEmpty();
        // Format 1 has no database.engine.
        assertThat(Json.MAPPER.readTree(Json.MAPPER
                        .writeValueAsString(Cli.readResult(directory))
                        .replace("\"engine\":\"mysql\",", "")))
                .isEqualTo(Json.MAPPER.readTree(goldenPath.resolve("result.json")));
        Stream.of(goldenPath.toFile().listFiles((_, file) -> file.endsWith(".csv")))
                .forEach(csv -> assertSameCells(csv.toPath()));
    }

    @Test
    void releasedK6OutputProducesSameMetrics() throws IOException {
        Files.copy(RUNS_DIRECTORY.resolve("k6/1-NO_LOCK.json.gz"), directory.resolve("1.json.gz"));

        assertThat(Cli.runCommand("report", directory.toString()).exitCode()).isZero();
        assertSameCells(RUNS_DIRECTORY.resolve("k6/summary.csv"));
    }

    @Test
    void schemaKeepsEveryKey() {
        assertThat(Json.MAPPER
                        .readTree(Cli.runCommand("schema").out())
                        .path("properties")
                        .propertyNames())
                .containsAll(GoldenFiles.readJson("scenario.schema.json")
                        .path("properties")
                        .propertyNames());
    }
}
