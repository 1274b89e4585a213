package io.lockbench.adapters.scenario;

import static io.lockbench.adapters.Scenarios.parseScenario;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Settings;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the input and the stored form of {@code hold}, {@code stock.hot} and {@code stock.declined}. */
class PaymentSettingsTest {
    private static Settings parseSettings(String yaml, String... set) {
        return parseScenario(yaml, set).variants().getFirst().settings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {hold: 30ms}                                                   | "skew":1.0},"hold":"30ms"
            {hold: {p50: 30ms, p99: 300ms}}                                | "hold":{"p50":"30ms","p99":"300ms"}
            {stock: {products: 2, hot: 60%, declined: 3%}}                 | "hot":0.6,"declined":0.03
            {transaction.steps: [DO 1, hold], hold: {p50: 1ms, p99: 2ms}}  | "hold":{"p50":"1ms","p99":"2ms"}
            {transaction.steps: [DO 1], stock: {products: 2, hot: 60%}}    | "hot":0.6
            """)
    void settingsSurviveJsonRoundTrip(String yaml, String expectedJson) {
        Settings settings = parseSettings(yaml);
        String json = Json.MAPPER.writeValueAsString(settings);

        assertThat(json).contains(expectedJson);
        assertThat(Json.MAPPER.readValue(json, Settings.class)).isEqualTo(settings);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {stock.hot: 60%}                                 | stock.hot needs stock.products of at least 2
            {stock.declined: 3}                              | stock.declined must be from 0% to 100%
            {transaction.steps: [DO 1], stock.declined: 3%}  | stock.declined does not apply to the sql workload
            {service.url: x, stock.declined: 3%}             | stock.declined does not apply to the service workload
            {hold: 2m}                                       | hold must be from 0s to 60s
            {hold: {p99: 30ms}}                              | hold.p50
            {hold: {p50: 0s, p99: 30ms}}                     | hold.p50 must be above 0s
            {hold: {p50: 30ms, p99: 10ms}}                   | hold.p99 must be from 30ms
            {hold: {p50: 1ms, p99: 1s}}                      | hold.p99 must be at most 100 times p50
            """)
    void rejectsInvalidSettings(String yaml, String expectedMessage) {
        assertThatThrownBy(() -> parseScenario(yaml))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void responseTimeoutCoversTailOfHoldDistribution() {
        Settings settings = parseSettings("hold: 1ms", "hold={p50: 30ms, p99: 300ms}");

        assertThat(settings.getHold()).isBetween(Duration.ofMillis(48), Duration.ofMillis(50));
        assertThat(settings.createLoad(1).hold()).isGreaterThan(Duration.ofSeconds(3));
    }

    @Test
    void constantOverrideReplacesHoldDistribution() {
        assertThat(parseSettings("hold: {p50: 30ms, p99: 300ms}", "hold=5ms")).isEqualTo(parseSettings("hold: 5ms"));
    }
}
