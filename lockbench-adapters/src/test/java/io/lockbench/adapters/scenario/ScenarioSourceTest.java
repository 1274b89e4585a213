package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.load.LoadSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioSourceTest {
    private static final String CANONICAL_YAML = """
            question: Café?
            strategies: [NO_LOCK, REDIS_DISTRIBUTED]
            hold: 500ms
            stock: {initial: 1000, keys: zipf}
            """;

    @TempDir
    private Path directory;

    private ScenarioSource createFileSource(byte[] bytes) throws IOException {
        return ScenarioSource.readFile(Files.write(directory.resolve("mine.yaml"), bytes));
    }

    private Scenario parseAsFile(String yaml) throws IOException {
        return createFileSource(yaml.getBytes(UTF_8)).resolveScenario(Overrides.NONE);
    }

    private static SettingsDocument parseFirstVariant(String yaml, String... set) {
        return SettingsDocument.fromSettings(
                Scenarios.parseScenario(yaml, set).variants().getFirst().settings());
    }

    @Test
    void normalizesEncodingCaseAndFormatting() throws IOException {
        String input = "\uFEFF---\r\nQuestion: 'Café?'  \r\nstrategies:\r\n- no-lock\r\n- Redis_Distributed\r\n"
                + "hold: 0.5 S # half\r\nstock.initial: 1_000\r\nSTOCK:\r\n    keys: Zipf";

        assertThat(parseAsFile(input)).isEqualTo(parseAsFile(CANONICAL_YAML));
        assertThat(createFileSource(CANONICAL_YAML.getBytes(StandardCharsets.UTF_16))
                        .resolveScenario(Overrides.NONE))
                .isEqualTo(parseAsFile(CANONICAL_YAML));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            hodl: 5ms                                | unknown key 'hodl'. Did you mean 'hold'?
            pool: {sise: 5}                          | Did you mean 'pool.size'?
            pool: 5                                  | pool must be a map
            hold: 10                                 | hold needs a unit: write 10ms or 10s
            hold: -1s                                | hold must be from 0s to 60s, but is -1s
            hold:                                    | hold needs a value
            seed: 2                                  | seed is given twice
            SEED: 2                                  | seed is given twice
            pool: {size: 0}                          | pool.size must be from 1 to 500, but is 0
            pool: {size: 2.5}                        | pool.size must be a whole number
            stock: {initial: 1.000}                  | stock.initial must be a whole number
            stock.initial: 1,000                     | stock.initial must be a number
            storm: {writers: 99999999999}            | storm.writers is too large
            repeats: 0                               | repeats must be from 1 to 100
            via: htp                                 | Did you mean 'http'?
            strategies: [PESIMISTIC]                 | Did you mean 'PESSIMISTIC'?
            strategies: [no-lock, NO_LOCK]           | NO_LOCK is listed twice
            strategies: []                           | at least one strategy or variant is required
            variants: {mine: {hold: 1ms}}            | variant mine needs a strategy
            storm: {orders: 5, duration: 1s}         | storm.orders cannot be combined with duration
            storm: {rate: 5}                         | storm.rate requires a duration
            storm: {arrivals: poisson}               | storm.arrivals applies only to an open loop
            storm: {rate: 1000000, duration: 1h}     | would send 3,600,000,000 orders
            storm: {stages: [{rate: 5}]}             | duration needs a value
            expect: [NO_LOCK.audti == fail]          | Did you mean 'audit'?
            expect: [NOLOK.audit == fail]            | Did you mean 'NO_LOCK'?
            expect: [NO_LOCK.audit = fail]           | is not a comparison
            hold: [[[[[[[[[[[[[[[[[1ms]]]]]]]]]]]]]]]]] | nested more than 16 levels deep
            hold: a: b                               | not valid YAML
            """)
    void reportsErrorWithFileAndLine(String line, String message) {
        assertThatThrownBy(() -> parseAsFile("seed: 1\n" + line + "\n"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("mine.yaml:2: ", message);
    }

    @Test
    void rejectsOversizedOrWronglyEncodedFile() {
        assertThatThrownBy(() -> parseAsFile("#".repeat(300_000))).hasMessageContaining("larger than 256 KiB");
        assertThatThrownBy(() -> createFileSource(CANONICAL_YAML.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("save it as UTF-8");
    }

    @Property(seed = "1", tries = 1_000)
    void parsesMutatedYamlOrThrowsInvalidInputException(
            @ForAll @IntRange(max = 90) int index,
            @ForAll
                    @StringLength(max = 4)
                    @Chars({'{', '}', '[', ']', ':', ' ', '\n', '-', '*', '&', '?', '.', ',', '0', '"', '!'})
                    String insertedText) {
        try {
            assertThat(Scenarios.parseScenario(
                                    CANONICAL_YAML.substring(0, index) + insertedText + CANONICAL_YAML.substring(index))
                            .variants())
                    .isNotEmpty();
        } catch (InvalidInputException exception) {
            assertThat(exception).hasMessageStartingWith("test");
        }
    }

    @Test
    void overridingStormKindRemovesKeysOfPreviousKind() {
        String burst = "storm: {orders: 50, writers: 50}";
        String openLoop = "storm: {rate: 10, duration: 5s, writers: 3, arrivals: poisson}";

        assertThat(parseFirstVariant(burst).storm().toLoadSpec()).isInstanceOf(LoadSpec.Burst.class);
        assertThat(parseFirstVariant(burst, "storm.duration=2s").storm().toLoadSpec())
                .isEqualTo(new LoadSpec.TimedLoop(50, Duration.ofSeconds(2)));
        assertThat(parseFirstVariant(burst, "storm.rate=10", "storm.duration=2s")
                        .storm()
                        .writers())
                .isNull();
        assertThat(parseFirstVariant(openLoop, "storm.rate=20").storm().writers())
                .isEqualTo(3);
        assertThat(parseFirstVariant(openLoop, "storm.orders=100").storm().toLoadSpec())
                .isEqualTo(new LoadSpec.Burst(100));
    }

    @Test
    void emptyOverrideRemovesOptionalGroup() {
        String yaml =
                "service: {url: 'http://shop', reset: {path: /reset}, write: {path: /orders}, outcomes: {placed: 201}}";

        assertThat(parseFirstVariant(yaml).service().reset()).isNotNull();
        assertThat(parseFirstVariant(yaml, "service.reset=").service().reset()).isNull();
    }

    @Test
    void variantSettingShadowsOverrideAndAddsNote() {
        String yaml = "variants: {pessimistic: , big: {strategy: pessimistic, pool.size: 50}}";

        Scenario scenario = Scenarios.parseScenario(yaml, "pool.size=5");

        assertThat(scenario.variants())
                .extracting(variant ->
                        SettingsDocument.fromSettings(variant.settings()).pool().size())
                .containsExactly(5, 50);
        assertThat(scenario.notes()).singleElement().asString().contains("pool.size", "big");
        assertThat(Scenarios.parseScenario(yaml, "variants.big.pool.size=7")
                        .variants()
                        .getLast()
                        .settings()
                        .workload()
                        .findPool()
                        .orElseThrow()
                        .size())
                .isEqualTo(7);
    }

    @Test
    void varyBuildsCartesianProductUpToMaxVariantCount() {
        ScenarioSource source = ScenarioSource.ofBuiltIn("test", CANONICAL_YAML);

        Scenario scenario = source.resolveScenario(
                Overrides.fromOptions(List.of("optimistic"), List.of(), List.of("pool.size=2,5", "hold=0s,1ms")));

        assertThat(scenario.variants())
                .extracting(Variant::getName)
                .hasSize(4)
                .contains("OPTIMISTIC pool.size=5 hold=1ms");
        assertThat(SettingsDocument.fromSettings(scenario.variants().getLast().settings())
                        .pool()
                        .size())
                .isEqualTo(5);
        assertThatThrownBy(() ->
                        Scenarios.parseScenario("vary: {pool.size: [1,2,3,4,5,6,7,8,9], instances: [1,2,3,4,5,6,7,8]}"))
                .hasMessageContaining("288 variants");
    }

    @Test
    void overridesSkipAllBuiltInExpectationsButOnlyInapplicableFileExpectations() throws IOException {
        String yaml = "expect: [NO_LOCK.audit == fail, OPTIMISTIC.audit == pass]";
        Overrides onlyNoLock = Overrides.fromOptions(List.of("NO_LOCK"), List.of("hold=1ms"), List.of());

        Scenario builtIn = ScenarioSource.ofBuiltIn("test", yaml).resolveScenario(onlyNoLock);
        Scenario fromFile = createFileSource(yaml.getBytes(UTF_8)).resolveScenario(onlyNoLock);

        assertThat(builtIn.expect()).isEmpty();
        assertThat(builtIn.notes()).singleElement().asString().contains("skipped");
        assertThat(fromFile.expect()).containsExactly("NO_LOCK.audit == fail");
        assertThat(fromFile.notes()).singleElement().asString().contains("OPTIMISTIC.audit");
    }

    @Test
    void expectedViolationAppliesOnlyToNamedVariedValue() {
        String yaml = "{transaction.steps: [DO 1], vary: {pool.size: [1, 2]}, expect: [sql pool.size=1.audit == fail]}";
        assertThat(Scenarios.parseScenario(yaml, "repeats=10").variants())
                .extracting(Variant::isDeclaredSafe)
                .containsExactly(false, true);
    }
}
