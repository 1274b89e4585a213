package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.result.ResultAppender;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.metrics.Invalidation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ResultAppenderTest {
    private static final String SCENARIO = "strategy: PESSIMISTIC";
    private static final Trial TRIAL =
            Scenarios.buildResult(SCENARIO, Map.of()).trials().getFirst();

    @TempDir
    private Path parentDirectory;

    @Test
    void resultFileIsCompleteAfterEverySave() {
        Result result = Result.createInitial(Scenarios.parseScenario(SCENARIO));
        RunDirectory directory = RunDirectory.createIn(parentDirectory, result);

        try (ResultAppender appender = new ResultAppender(directory)) {
            for (int save = 0; save < 12; save++) {
                result = save % 5 == 0
                        ? result.withEnvironment(Map.of("save", "é".repeat(12 - save)))
                        : result.withTrial(TRIAL);
                appender.saveResult(result);

                assertThat(directory.getResultFile()).hasBinaryContent(Json.MAPPER.writeValueAsBytes(result));
            }
        }

        assertThat(directory.path().toFile().list()).containsExactly("result.json");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tenTimesTheTrialsWriteAtMostTwelveTimesTheBytes() throws IOException {
        long smallRunBytes = countBytesWritten(20);

        assertThat(countBytesWritten(200)).isBetween(5 * smallRunBytes, 12 * smallRunBytes);
    }

    private long countBytesWritten(int trialCount) throws IOException {
        long before = readThreadBytesWritten();
        Result result = Result.createInitial(Scenarios.parseScenario(SCENARIO));
        try (ResultAppender appender = new ResultAppender(RunDirectory.createIn(parentDirectory, result))) {
            for (int count = 0; count < trialCount; count++) {
                result = result.withTrial(TRIAL);
                appender.saveResult(result);
            }
        }
        return readThreadBytesWritten() - before;
    }

    private static long readThreadBytesWritten() throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/thread-self/io")).replaceFirst("(?s).*wchar: (\\d+).*", "$1"));
    }

    @Test
    void savesChangeToEarlierTrial() {
        Result result = Result.createInitial(Scenarios.parseScenario(SCENARIO)).withTrial(TRIAL);
        Result changed = result.withReplacedTrial(TRIAL.withInvalidation(new Invalidation.ProbeEndedEarly()));
        RunDirectory directory = RunDirectory.createIn(parentDirectory, result);

        try (ResultAppender appender = new ResultAppender(directory)) {
            Stream.of(result, result, result, changed).forEach(appender::saveResult);
        }

        assertThat(directory.getResultFile()).hasBinaryContent(Json.MAPPER.writeValueAsBytes(changed));
    }
}
