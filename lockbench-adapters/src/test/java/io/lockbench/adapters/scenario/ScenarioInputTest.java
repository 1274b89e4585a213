package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.workload.service.ResponseMatcher;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.sql.SetupItem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests hand-written and pasted scenario files. In the tables, ⏎ is a line break and ⍽ a no-break space. */
class ScenarioInputTest {
    private static final String SERVICE = """
            service.url: http://127.0.0.1:9000
            service.write.path: /orders
            service.outcomes.placed: 200
            """;

    private static Scenario parseScenario(String yaml, String... set) {
        return Scenarios.parseScenario(yaml.replace("⏎", "\n").replace("⍽", "\u00a0"), set);
    }

    private static SettingsDocument parseSettings(String yaml, String... set) {
        return SettingsDocument.fromSettings(
                parseScenario(yaml, set).variants().getFirst().settings());
    }

    private static ServiceSettings parseService(String yaml, String... set) {
        return requireNonNull(parseSettings(SERVICE + yaml, set).service());
    }

    private static List<Variant> varySetting(String option) {
        return ScenarioSource.ofBuiltIn("test", "strategy: PESSIMISTIC")
                .resolveScenario(Overrides.fromOptions(List.of(), List.of(), List.of(option)))
                .variants();
    }

    private static void assertRejected(String yaml, int lineNumber, String keyword) {
        assertThatThrownBy(() -> parseScenario(yaml))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("test:" + lineNumber + ": ")
                .hasMessageContaining(keyword);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x-a: &a {size: 3, reads: 1}⏎pool: {reads: 2, <<: *a}                          | pool: {size: 3, reads: 2}
            x-a: &a {size: 3}⏎x-b: &b {size: 4, reads: 1}⏎pool: {<<: [*a, *b]}            | pool: {size: 3, reads: 1}
            x-a: &a {hold: 1ms}⏎x-b: &b {<<: *a, seed: 7}⏎<<: *b                          | {hold: 1ms, seed: 7}
            variants: {x-a: &a {strategy: NO_LOCK}, b: {<<: *a}}                          | variants: {x-a: {strategy: NO_LOCK}, b: {strategy: NO_LOCK}}
            seed:\t7\t# comment⏎question:\t"a\tb"                                         | {seed: 7, question: a b}
            {admission.limit: none, retry.attempts: None, faults: none, expect: none}     | {}
            {limits: none, vary: none, storm.stages: none}                                | {}
            {sql.probe: none, transaction.steps: [DO 1]}                                  | transaction.steps: [DO 1]
            question: a⍽b⍽                                                                | question: a b
            hold: 2⍽ms                                                                    | hold: 2ms
            transaction.steps: [{run: hold}]                                              | transaction.steps: [hold]
            """)
    void parsesEquivalentFormsToEqualScenarios(String input, String canonical) {
        assertThat(parseScenario(input)).isEqualTo(parseScenario(canonical));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pool:⏎  <<: 5                                  | 2 | <<
            pool:⏎  <<: {size: 1}⏎  <<: {reads: 1}         | 3 | twice
            seed: 1⏎X-Api-Key: abc                         | 2 | unknown key
            seed: 1⏎pool.size: none                        | 2 | pool.size
            seed: 1⏎faults: [{kind: cut, server: none}]    | 2 | server
            pool:⏎⍽⍽size: 5                                | 2 | no-break space
            pool:⏎  reads: 1⏎⍽⍽size: 5                     | 3 | no-break space
            seed: 1⏎hold:⍽2ms⏎repeats: 1                   | 2 | no-break space
            seed: 1⏎hold⍽: 2ms                             | 2 | no-break space
            seed: 1⏎hold: 2ms⍽# comment                    | 2 | no-break space
            strategies:⏎  -⍽NO_LOCK                        | 2 | no-break space
            seed: 1⏎expect: NO_LOCK.audit⍽== fail          | 2 | no-break space
            seed: 1⏎via: “http”                            | 2 | curly quote
            seed: 1⏎“via”: http                            | 2 | curly quote
            seed: 1⏎hold: !env HOLD                        | 2 | tags
            seed: 1⏎storm: {orders: 1,500}                 | 2 | comma
            seed: 1⏎vary: {storm.orders: [1,200, 3,400]}   | 2 | 1,200
            seed: 1⏎vary: {storm.orders: [500, 1,200]}     | 2 | 1,200
            seed: 1⏎vary: {stock.initial: [1,000]}         | 2 | 1,000
            seed: 1⏎vary: {stock.skew: [0,5, 1]}           | 2 | 0,5
            seed: 1⏎vary: {hold: [0,5s, 1s]}               | 2 | 0,5s
            """)
    void rejectsAmbiguousYamlAtItsLine(String yaml, int lineNumber, String keyword) {
        assertRejected(yaml, lineNumber, keyword);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            transaction.steps:⏎- DO 1⏎- SELECT 'a: b'                     | 3 | quotes
            transaction.steps:⏎- SELECT 'a: b', 'c: d'                    | 2 | quotes
            sql.setup:⏎- SELECT 'a: b'                                    | 2 | quotes
            seed: 1⏎sql.probe: SELECT 'a: b'                              | 2 | quotes
            seed: 1⏎transaction.steps: [SELECT a, b FROM t]               | 2 | quotes
            seed: 1⏎sql.setup: [INSERT INTO t VALUES (1, 2)]              | 2 | quotes
            seed: 1⏎sql.checks: {c: SELECT a, b FROM t}                   | 2 | quotes
            transaction.steps:⏎- SELECT 'seat #1'                         | 2 | ' #'
            transaction.steps:⏎- when: a == 'seat #1'⏎  then: retry       | 2 | ' #'
            transaction.steps:⏎- SELECT a FROM t -- lock⏎  FOR UPDATE     | 2 | comment
            transaction.steps:⏎- "SELECT a FROM t # lock⏎  FOR UPDATE"    | 2 | comment
            transaction.steps:⏎- run: >⏎    DO 1 -- one⏎    + 1           | 2 | comment
            sql.checks:⏎  c: SELECT a FROM t -- all⏎    WHERE a < 0       | 2 | comment
            transaction.steps:⏎- DO 1; DO 2                               | 2 | one
            transaction.steps:⏎- {when: a == ‘b’, then: retry}            | 2 | curly quote
            transaction.setup:⏎- DO ‘a’                                   | 2 | curly quote
            seed: 1⏎service.stock.sql: SELECT ‘a’                         | 2 | curly quote
            """)
    void rejectsMisparsedSqlAtItsLine(String yaml, int lineNumber, String keyword) {
        assertRejected(yaml, lineNumber, keyword);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- |⏎  SELECT a -- lock⏎  FOR UPDATE",
                "- > # header⏎  SELECT a -- lock⏎⏎  FOR UPDATE",
                "- SELECT a⏎  FOR UPDATE -- lock",
                "- SELECT '😀', '“a”⍽b' # comment",
                "- \"SELECT 'a: b #1'\"",
                "  [DO 1, hold, 'SELECT a, b']"
            })
    void acceptsUnambiguousSql(String steps) {
        assertThat(parseSettings("transaction.steps:⏎" + steps).transaction()).isNotNull();
    }

    @Test
    void keepsTabsInsideText() {
        assertThat(requireNonNull(parseSettings("transaction.steps: DO 1⏎sql.setup:\t⏎- |⏎  DO 'a:\tb'⏎- \"DO 'c\t#'\"")
                                .sql())
                        .setup())
                .map(SetupItem::getText)
                .containsExactly("DO 'a:\tb'", "DO 'c\t#'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            service.outcomes: {json: /state, sold-out: [“GONE”]}  | curly quote
            service.outcomes: {json: /state, sold-out: [NO⍽STOCK]} | no-break space
            service.read.path: “/products”                        | curly quote
            service.read.path: /products?name=‘a’                 | curly quote
            service.headers.Authorization: Bearer “abc”           | curly quote
            service.write.body: '{“id”: 1}'                       | curly quote
            service.write.body: '{"id”: 1}'                       | curly quote
            service.write.body: ‘{"id": 1}’                       | curly quote
            service.write.body: {"id": 1}                         | quotes
            service.read.path: /seats/row #12                     | ' #'
            service.write.body: note="seat # one"                 | ' #'
            service.headers.X-Build: build #12                    | ' #'
            """)
    void rejectsMisparsedServiceTextAtItsLine(String line, String keyword) {
        assertRejected(SERVICE + line, 4, keyword);
    }

    @Test
    void acceptsCurlyQuotesAndCommentsWhereUnambiguous() {
        ServiceSettings service = parseService("""
                question: “Why” is it slow?
                service.write.body: '{"note": "a \\" “b”"}'
                service.read.path: /l’eau # the probe
                service.reset: {path: /reset, body: none}
                service.outcomes: {json: /state, sold-out: none, failed: [400,401, '“no”']}
                """);

        assertThat(requireNonNull(service.read()).path()).isEqualTo("/l’eau");
        assertThat(requireNonNull(service.reset()).body()).isEqualTo("none");
        assertThat(service.outcomes().soldOut()).map(ResponseMatcher::value).containsExactly("none");
        assertThat(service.outcomes().failed()).map(ResponseMatcher::value).containsExactly("400", "401", "“no”");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pool.size=5,100        | 2
            pool.size=[1,2,500]    | 3
            pool.size=1,2, 3       | 3
            pool.size=1, 500       | 2
            hold=0,5ms             | 2
            admission.limit=none,5 | 2
            """)
    void acceptsUnambiguousNumberLists(String option, int variantCount) {
        assertThat(varySetting(option)).hasSize(variantCount);
    }

    @Test
    void noneOverridesValueOfLowerLayer() {
        assertThat(parseSettings("admission.limit: 5", "admission.limit=none")
                        .admission()
                        .limit())
                .isNull();
        assertThat(parseSettings("vary: {admission.limit: [1, 2]}", "admission.limit=none")
                        .admission()
                        .limit())
                .isNull();
        assertThat(parseService("service.reset.path: /reset", "service.reset=none")
                        .reset())
                .isNull();
    }

    @Test
    void rejectsExponentialAliasExpansion() {
        StringBuilder yaml = new StringBuilder("x-0: &a0 [a]\n");
        for (int level = 1; level < 40; level++) {
            yaml.append("x-%1$s: &a%1$s [*a%2$s, *a%2$s]\n".formatted(level, level - 1));
        }

        assertThatThrownBy(() -> parseScenario(yaml.toString()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("aliases");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"expect: a%sb", "limits: placed < 2 *%sb", "transaction.steps: [{when: a%sb, then: retry}]"})
    void rejectsLongComparisonWithShortMessage(String template) {
        assertThatThrownBy(() -> parseScenario(template.formatted(" ".repeat(200_000))))
                .isInstanceOf(InvalidInputException.class)
                .message()
                .startsWith("test:1: ")
                .hasSizeLessThan(2_000);
    }
}
