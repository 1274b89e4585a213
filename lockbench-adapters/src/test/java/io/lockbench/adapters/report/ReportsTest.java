package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.TrialBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportsTest {
    private static final Result RESULT = Scenarios.buildResult(
            "strategies: [NO_LOCK, OPTIMISTIC, PESSIMISTIC]",
            Map.of(
                    "NO_LOCK", TrialBuilder::loseUpdates,
                    "OPTIMISTIC", trials -> trials.readMillis = 1_234.5,
                    "PESSIMISTIC", trials -> trials.failedReadCount = 50));

    @TempDir
    private Path directory;

    private static String renderAllReports(Result result) {
        Assessment assessment = Assessment.of(result);
        return TextReport.renderReport(assessment)
                + CsvReport.renderSummary(assessment)
                + CsvReport.renderTrials(assessment)
                + MarkdownReport.renderReport(assessment)
                + HtmlReport.renderReport(assessment);
    }

    private static Assessment assessVariantNamed(String variant) {
        return Assessment.of(Scenarios.buildResult("variants: {'" + variant + "': {strategy: OPTIMISTIC}}", Map.of()));
    }

    @Test
    void summaryCsvHasFixedColumnsAndExpectedValues() {
        List<String> lines =
                List.of(CsvReport.renderSummary(Assessment.of(RESULT)).split("\r\n", -1));

        assertThat(lines.getFirst())
                .startsWith(
                        "variant,strategy,trials,invalid_trials,offered,placed,sold_out,failed,unknown,completed_share,"
                                + "attempts,deadlocks,goodput_per_s,goodput_ci_low,goodput_ci_high,write_mean_ms,write_p50_ms,"
                                + "write_p95_ms,write_p99_ms,write_max_ms,reads,reads_failed,read_p95_ms,idle_read_p95_ms,bleed_ratio,"
                                + "stalled_s,lost_updates,oversold,audit,");
        assertThat(lines.get(1))
                .startsWith("NO_LOCK,NO_LOCK,3,0,300,300,0,0,0,1,300,0,100,97.5159,102.484,")
                .contains(",300,0,1,1,1,0,15,0,fail,");
        assertThat(lines.get(3)).contains(",300,150,failed,1,failed,").endsWith("write_p99_ms,false");
    }

    @ParameterizedTest
    @ValueSource(strings = {"de-DE", "ar-EG", "tr-TR"})
    void rendersIdenticalReportsInEveryLocale(String languageTag) {
        String expected = renderAllReports(RESULT);
        Locale originalLocale = Locale.getDefault();
        try {
            Locale.setDefault(Locale.forLanguageTag(languageTag));
            assertThat(renderAllReports(RESULT)).isEqualTo(expected);
        } finally {
            Locale.setDefault(originalLocale);
        }
    }

    @Test
    void storedResultRoundTrips() {
        assertThat(RunDirectory.createAt(directory, RESULT).readResult()).isEqualTo(RESULT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"formatVersion": 99}         | Upgrade LockBench
            {"formatVersion": 1, "tri     | truncated or corrupt
            {"formatVersion": 1}          | truncated or corrupt
            {"name": "some other tool"}   | not a LockBench result
            """)
    void rejectsNewerTruncatedOrUnrecognizedResultFile(String json, String message) throws IOException {
        Files.writeString(directory.resolve("result.json"), json);

        assertThatThrownBy(new RunDirectory(directory)::readResult)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void escapesVariantNameInCsvHtmlAndMarkdown() {
        assertThat(CsvReport.renderSummary(assessVariantNamed("=1+1,\"x\"")))
                .contains("\r\n\"'=1+1,\"\"x\"\"\",OPTIMISTIC");
        assertThat(HtmlReport.renderReport(assessVariantNamed("</script><!--")))
                .doesNotContain("</script><!--")
                .contains("\\u003c/script>\\u003c!--");
        assertThat(MarkdownReport.renderReport(assessVariantNamed("<b>|[a](b)*")))
                .contains("| \\<b\\>\\|\\[a\\](b)\\* |");
    }

    @Test
    void textReportFits100ColumnsWithLongVariantName() {
        assertThat(TextReport.renderReport(assessVariantNamed("W".repeat(60))).lines())
                .allMatch(line -> line.length() <= 100);
        assertThat(TextReport.renderReport(Assessment.of(RESULT)).lines()).allMatch(line -> line.length() <= 100);
    }

    @Test
    void doesNotOverwriteRunDirectory() {
        RunDirectory first = RunDirectory.createIn(directory, RESULT);

        assertThat(RunDirectory.createIn(directory, RESULT)).isNotEqualTo(first);
        assertThatThrownBy(() -> RunDirectory.createAt(first.path(), RESULT))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("never overwrites");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void preservesPreviousResultWhenDiskIsFull() throws IOException {
        RunDirectory run = RunDirectory.createAt(directory, RESULT);
        Files.createSymbolicLink(directory.resolve(".result.json.partial"), Path.of("/dev/full"));

        assertThatThrownBy(() -> run.saveResult(RESULT.withState(Result.State.FAILED, "later")))
                .hasMessageContaining("No space left");
        assertThat(run.readResult()).isEqualTo(RESULT);
        assertThat(directory.toFile().list()).containsExactly("result.json");
    }
}
