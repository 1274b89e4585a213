package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.service.ResetStep;
import io.lockbench.domain.workload.sql.SetupItem;
import io.lockbench.domain.workload.sql.SqlOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationSettingsTest {
    private static final String SQL = """
sql.setup: [{file: schema.sql}, DO 1]
sql.checks: {plain: SELECT 1, asserted: {assert: SELECT 1}}
transaction.isolation: read-committed
parameters:
  payer: {range: [1, 20]}
  payee: {range: [1, 20], distinct-from: payer}
  user: {csv: users.csv, pick: random}
operations:
  transfer:
    weight: 4
    steps: [{run: DO 1, on-error: {duplicate-key: rejected}}]
    finally: [DO 2]
  report: {isolation: serializable, steps: [DO 3]}
""";

    private static final String SERVICE = """
service:
  url: [http://127.0.0.1:1, http://127.0.0.1:2]
  reset: [{path: /a}, {path: /b}]
  outcomes: {placed: [201, {json: /state, equals: DONE}], rejected: [{status: 200, contains: already}]}
operations:
  checkout:
    steps:
      - {path: /holds, capture: {hold_id: /id, link: {header: Location}}}
      - {method: GET, path: /holds, poll: {every: 100ms}}
""";

    @TempDir
    private Path directory;

    private Settings resolveSettings(String yaml, String... overrides) throws IOException {
        Files.writeString(directory.resolve("schema.sql"), "CREATE TABLE t (id INT);");
        Files.writeString(directory.resolve("users.csv"), "id,token\n1,secret-a\n2,secret-b\n");
        return ScenarioSource.readFile(Files.writeString(directory.resolve("mine.yaml"), yaml))
                .resolveScenario(Overrides.fromOptions(List.of(), List.of(overrides), List.of()))
                .variants()
                .getFirst()
                .settings();
    }

    @Test
    void operationInheritsFromTransactionAndKeepsOtherKeysWhenOneIsOverridden() throws IOException {
        SqlSpec spec =
                (SqlSpec) resolveSettings(SQL, "operations.transfer.weight=9").workload();

        assertThat(spec.getMix().computeCumulativeWeights()).containsExactly(9, 10);
        assertThat(spec.resolveOperations().values())
                .map(SqlOperation::isolation)
                .containsExactly(DatabaseSettings.Isolation.READ_COMMITTED, DatabaseSettings.Isolation.SERIALIZABLE);
        assertThat(spec.resolveOperations().get("transfer").finallySteps()).hasSize(1);
        assertThat(spec.getSqlOrEmpty().setup())
                .map(SetupItem::getText)
                .containsExactly("CREATE TABLE t (id INT);", "DO 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
{values: [1234]}                             | Long
{values: ['1234']}                           | String
{values: [1234], type: text}                 | String
{values: [1234567890123456]}                 | String
{values: [1234567890123456], type: number}   | Long
""")
    void quotedOrLongDigitsAreTextUnlessDeclared(String parameter, String expectedType) throws IOException {
        Settings settings = resolveSettings("{transaction.steps: [DO 1], parameters.code: %s}".formatted(parameter));

        assertThat(new ParameterSampler(settings.workload().getParameters())
                        .sampleValues(1, 1)[0]
                        .getClass()
                        .getSimpleName())
                .isEqualTo(expectedType);
    }

    @Test
    void storedSettingsAreReadBackAndOmitFileContents() throws IOException {
        for (String yaml : List.of(SQL, SERVICE)) {
            String json = Json.MAPPER.writeValueAsString(resolveSettings(yaml));

            assertThat(Json.MAPPER.writeValueAsString(Json.MAPPER.readValue(json, Settings.class)))
                    .isEqualTo(json);
            assertThat(json).doesNotContain("secret-a", "CREATE TABLE", "origin");
        }
    }

    @Test
    void singleResetStepOrNoneReplacesList() throws IOException {
        assertThat(((ServiceSpec) resolveSettings(SERVICE).workload()).service().listResetSteps())
                .map(ResetStep::path)
                .containsExactly("/a", "/b");
        assertThat(((ServiceSpec) resolveSettings(SERVICE, "service.reset.path=/c")
                                .workload())
                        .service()
                        .listResetSteps())
                .map(ResetStep::path)
                .containsExactly("/c");
        assertThat(resolveSettings(SERVICE, "service.reset=none").workload().canReset())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
pick: random         | pick: sequential      | mine.yaml:7: the feed users.csv of user has 2 rows, but a trial sends at least 200
users.csv            | user.csv              | mine.yaml:7: cannot read
distinct-from: payer | distinct-from: buyer  | mine.yaml:6: distinct-from names buyer
distinct-from: payer | distinct-from: payee  | mine.yaml:6: distinct-from forms a cycle
{range: [1, 20]}     | {range: [20, 1]}      | mine.yaml:5: parameters.payer.range must be [lowest, highest]
{range: [1, 20]}     | {pick: zipf}          | mine.yaml:5: a parameter needs exactly one of
"user: "             | "status: "            | mine.yaml:7: a parameter cannot be named status
weight: 4            | wieght: 4             | mine.yaml:10: unknown key 'wieght'. Did you mean 'weight'?
""")
    void rejectsInvalidSettingWithItsLine(String original, String replacement, String expectedMessage) {
        assertThatThrownBy(() -> resolveSettings(SQL.replace(original, replacement)))
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void refusesHistoryAboveItsLimitBeforeTheLoad() {
        assertThatThrownBy(() -> resolveSettings(
                        SQL.replace("plain: SELECT 1", "plain: SELECT id FROM lockbench_history"),
                        "storm.orders=2000001"))
                .hasMessageContaining("mine.yaml:2: lockbench_history holds at most 2,000,000 requests");
    }

    @Test
    void scenarioFromApiRequestReadsNoFile() {
        assertThatThrownBy(() -> RequestParser.parseRunRequest(
                        "{scenario: {transaction.steps: [DO 1], parameters: {user: {csv: pom.xml}}}}".getBytes(UTF_8),
                        name -> {
                            throw new AssertionError(name);
                        }))
                .hasMessageContaining("only a scenario file can name another file");
    }
}
