package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Default;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Percentage;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
    record Delay(
            @JsonProperty("p50") @Shorthand Duration median,
            @JsonProperty("p99") @Nullable Duration tail) implements Validatable {
        @Override
        public void validateSettings() {
            InvalidSettingException.checkRange("p50", median, Duration.ZERO, Durations.MINUTE);
            InvalidSettingException.checkRange("p99", tail, median, Durations.MINUTE);
        }
    }

    record Sample(
            @JsonProperty("delay") @Default("1s") Delay delay,

            @JsonProperty("hotShare") @Percentage @Default("0")
            double hotShare,

            @JsonProperty("share") @Nullable Double share,
            @JsonProperty("delays") List<Delay> delays,
            @JsonProperty("counts") Map<String, Integer> counts) {}

    private static SettingsLayer parseLayer(String yaml) {
        Node root = Yaml.parseFile("test", yaml.replace("⏎", "\n").getBytes(UTF_8));
        return SettingsLayer.of(SettingKeys.of(Sample.class), root.asMap("a sample"));
    }

    private static Sample bindSample(SettingsLayer layer) {
        return Binder.bindLayer(Sample.class, layer, new Node.Scalar(null, "test"), new ScenarioFiles(null));
    }

    @Test
    void bindsShorthandRecordFromScalarOrMap() {
        assertThat(bindSample(parseLayer("delays: [30ms, {p50: 1s, p99: 2s}]")).delays())
                .containsExactly(
                        new Delay(Duration.ofMillis(30), null),
                        new Delay(Duration.ofSeconds(1), Duration.ofSeconds(2)));
    }

    @Test
    void overrideReplacesAllComponentsOfShorthandRecord() {
        SettingsLayer merged = parseLayer("delay: {p50: 1s, p99: 2s}").withOverrides(parseLayer("delay: 5s"));

        assertThat(bindSample(merged).delay()).isEqualTo(new Delay(Duration.ofSeconds(5), null));
    }

    @Test
    void bindsPercentageAndDefault() {
        Sample sample = bindSample(parseLayer("hot-share: 60%"));

        assertThat(sample.hotShare()).isEqualTo(0.6);
        assertThat(sample.delay().median()).isEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            share: 60%                              | test:1: share must be a number
            delay: 10                               | test:1: delay needs a unit
            delay: 2h                               | test:1: delay must be from
            delay: {p99: 1s}                        | test:1: delay.p50 needs a value
            delay:⏎  p50: 2s⏎  p99: 1s              | test:3: delay.p99 must be from 2s
            delays:⏎- 1s⏎- p50: 1s⏎  p99: soon      | test:4: p99 must be a duration
            delays:⏎- 1s⏎- p50: 2s⏎  p99: 1s        | test:4: p99 must be from 2s
            counts:⏎  0: 1⏎  a/b~c: many            | test:3: counts.a/b~c must be a number
            """)
    void reportsKeyAndLineOfInvalidValue(String yaml, String expectedPrefix) {
        assertThatThrownBy(() -> bindSample(parseLayer(yaml)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(expectedPrefix);
    }
}
