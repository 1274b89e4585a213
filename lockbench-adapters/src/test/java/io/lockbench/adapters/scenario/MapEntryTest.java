package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.workload.sql.Check;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapEntryTest {
    private static final String SERVICE = """
            service:
              url: http://127.0.0.1:9000
              write: {path: /orders}
              outcomes: {placed: 200}
              headers: {Accept: a, X-Key: b}
            """;

    private static List<Map<String, Secret>> getHeaders(Scenario scenario) {
        return scenario.variants().stream()
                .map(variant -> requireNonNull(SettingsDocument.fromSettings(variant.settings())
                                .service())
                        .headers())
                .toList();
    }

    private static Map<String, Secret> createHeaders(String keyName, String keyValue) {
        return Map.of("Accept", new Secret("a"), keyName, new Secret(keyValue));
    }

    private static Scenario varySetting(String yaml, String option) {
        return ScenarioSource.ofBuiltIn("test", yaml)
                .resolveScenario(Overrides.fromOptions(List.of(), List.of(), List.of(option)));
    }

    @Test
    void entryReplacesOnlyHeaderOfSameNameInAnyCase() {
        assertThat(getHeaders(Scenarios.parseScenario(SERVICE, "Service.Headers.x-key={c}")))
                .containsExactly(createHeaders("x-key", "{c}"));
    }

    @Test
    void wholeMapReplacesAllEntries() {
        assertThat(getHeaders(
                        Scenarios.parseScenario(SERVICE + "service.headers.Other: c", "service.headers={New: d}")))
                .containsExactly(Map.of("New", new Secret("d")));
        assertThat(getHeaders(Scenarios.parseScenario(SERVICE, "service.headers=none")))
                .containsExactly(Map.of());
    }

    @Test
    void entryAppliesToOneVariant() {
        Scenario scenario = Scenarios.parseScenario(
                SERVICE + "variants: {a: , b: {service.headers.X-Key: c}, c: }", "variants.c.service.headers.X-Key=d");

        assertThat(getHeaders(scenario))
                .containsExactly(createHeaders("X-Key", "b"), createHeaders("X-Key", "c"), createHeaders("X-Key", "d"));
    }

    @Test
    void notesEntryThatVariantsWholeMapReplaces() {
        Scenario scenario = Scenarios.parseScenario(
                SERVICE + "variants: {a: , own: {service.headers: {}}}", "service.headers.X-Key=c");

        assertThat(getHeaders(scenario)).containsExactly(createHeaders("X-Key", "c"), Map.of());
        assertThat(scenario.notes()).singleElement().asString().contains("own");
    }

    @Test
    void checkEntryKeepsOtherChecks() {
        Scenario scenario = Scenarios.parseScenario(
                "{transaction.steps: DO 1, sql: {checks: {a: SELECT 1}, checks.b: SELECT 2}}",
                "sql.checks.Sum of v1.2=SELECT 3");

        assertThat(requireNonNull(SettingsDocument.fromSettings(
                                        scenario.variants().getFirst().settings())
                                .sql())
                        .checks())
                .isEqualTo(Map.of(
                        "a",
                        Check.ofQuery("SELECT 1"),
                        "b",
                        Check.ofQuery("SELECT 2"),
                        "Sum of v1.2",
                        Check.ofQuery("SELECT 3")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"service.headers.x-key: c", "service.headers.Other:", "service.headers.: c"})
    void rejectsRepeatedOrEmptyEntry(String line) {
        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE + line))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("test:6: ");
    }

    @Test
    void rejectsTooManyEntries() {
        String entries = IntStream.range(0, 1_000)
                .mapToObj("service.headers.H%s: a\n"::formatted)
                .collect(joining());

        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE + entries))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("1000");
    }

    @Test
    void labelsVariedHeaderValuesByIndex() {
        Scenario scenario = varySetting(SERVICE, "service.headers.X-Key=hunter2,hunter3");

        assertThat(scenario.variants())
                .extracting(Variant::getName)
                .containsExactly("service service.headers.X-Key=value-1", "service service.headers.X-Key=value-2");
        assertThat(getHeaders(scenario))
                .containsExactly(createHeaders("X-Key", "hunter2"), createHeaders("X-Key", "hunter3"));
        assertThat(Json.MAPPER.writeValueAsString(scenario)).doesNotContain("hunter");
    }

    @Test
    void variesWholeMapByLabel() {
        assertThat(getHeaders(varySetting(SERVICE, "service.headers={one: {A: c}, two: {}}")))
                .containsExactly(Map.of("A", new Secret("c")), Map.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "service.headers.X-Key=hunter2",
                "SERVICE.HEADERS={X-Key: hunter2}",
                "service={headers.X-Key: hunter2}",
                "variants.a.service.headers.X-Key=hunter2",
                "vary={service.headers.X-Key: [hunter2, hunter3]}"
            })
    void omitsHeaderValueFromStoredScenario(String option) {
        assertThat(Json.MAPPER.writeValueAsString(Scenarios.parseScenario(SERVICE + "variants: {a: }", option)))
                .doesNotContain("hunter");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "service.headers.X-Key: hunter2",
                "service.headers.X-Key: hunter2==",
                "service.headers={X-Key:hunter2}",
                "service.headers={X-Key: a, hunter2}",
                "service.headers=X-Key: hunter2",
                "service.headers.X-Key=“hunter2”"
            })
    void omitsHeaderValueFromErrorMessage(String option) {
        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE, option))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("hunter");
    }
}
