package io.lockbench.adapters.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineSettingTest {
    @TempDir
    private Path directory;

    private Scenario resolveFile(String yaml, List<String> set, List<String> vary) throws IOException {
        return ScenarioSource.readFile(Files.writeString(directory.resolve("mine.yaml"), yaml))
                .resolveScenario(Overrides.fromOptions(List.of(), set, vary));
    }

    @Test
    void scansFileByRulesOfOverriddenEngine() throws IOException {
        String yaml = "transaction.steps:\n  - SELECT '\\' AS separator\n";

        assertThat(resolveFile(yaml, List.of("database.engine=postgresql"), List.of())
                        .listEngines())
                .containsExactly(DatabaseEngine.POSTGRESQL);
        assertThatThrownBy(() -> resolveFile(yaml, List.of(), List.of())).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void transactionDefaultsToIsolationOfEachEngine() throws IOException {
        assertThat(resolveFile("transaction.steps: [SELECT 1]", List.of(), List.of("database.engine=mysql,postgresql"))
                        .variants())
                .extracting(variant ->
                        ((SqlSpec) variant.settings().workload()).transaction().isolation())
                .containsExactly(DatabaseSettings.Isolation.REPEATABLE_READ, DatabaseSettings.Isolation.READ_COMMITTED);
    }
}
