package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Scenarios;
import io.lockbench.adapters.process.ServiceEnvironment;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Finding;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.service.ServiceCommand;
import io.lockbench.domain.workload.sql.SetupItem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartedServiceSettingsTest {
    private static final String SERVICE = """
        service:
          write: {path: /orders}
          outcomes: {placed: 201}
          command: [sh, -c, 'exec shop ${port}']
          env:
            MODE: locking
        """;

    private static final String DATABASE = "service.env.DB=${database.url}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        "    DB: ${database.uri}"                      | test:7: service.env.DB cannot use ${database.uri}, which is not defined
        "    A=secret: b"                              | test:7: service.env has an invalid character in the name that starts with 'A'
        "  url: http://127.0.0.1:9000"                 | test:7: service.url cannot be combined with service.command
        "  database: mysql://127.0.0.1/shop"           | test:7: service.database cannot be combined with service.command
        "  ready: {path: health}"                      | test:7: service.ready.path must be
        "  stock: {sql: SELECT 1}"                     | test:7: service.stock.sql needs a database
        "  state: {n: {sql: SELECT 1}}"                | test:7: sql needs a database
        "sql.setup: ['CREATE TABLE t (n INT)']"        | test:7: sql.setup needs a database
        "sql.probe: SELECT 1"                          | test:7: sql.probe does not apply
        "latency: 1ms"                                 | test:7: latency needs a database
        "faults: [{kind: kill-after-commit}]"          | test:7: faults has kill-after-commit, which needs a database
        "faults: [{kind: cut}]"                        | test:7: faults has cut, which needs a database
        "faults: [{kind: slow-hold, lasting: 1s}]"     | test:7: faults has slow-hold, which needs a hold that LockBench runs
        "faults: [{kind: restart-redis}]"              | does not use Redis
        "faults: [{kind: kill-instance, instance: 2}]" | test:7: faults has kill-instance for instance 2, but instances is 1
        """)
    void rejectsContradictorySettingWithItsLine(String line, String expectedMessage) {
        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE + line))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ${database.password} | test:4: service.command cannot use ${database.password}
        ${env:HOME}          | test:4: service.command cannot use ${env:HOME}
        8080                 | test:4: neither service.command nor service.env uses ${port}
        """)
    void commandMustUsePortAndNoOtherVariable(String argument, String expectedMessage) {
        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE.replace("${port}", argument)))
                .hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "instances: 2",
                "latency: 1ms",
                "faults: [{kind: cut}]",
                "sql.setup: [DO 1]",
                "service.restart: true",
                "service.env.A: b"
            })
    void keyOfStartedServiceNeedsCommand(String line) {
        assertThatThrownBy(() -> Scenarios.parseScenario(
                        "service: {url: 'http://127.0.0.1:9000', write.path: /a, outcomes.placed: 200}\n" + line))
                .hasMessageContainingAll("test:2: ", "needs service.command");
    }

    @Test
    void namesLineOfMissingProgramAndOfUnsetVariable(@TempDir Path directory) {
        assertThatThrownBy(() -> ServiceEnvironment.checkCommand(
                        parseSpec(SERVICE.replace("[sh,", "[./missing,"))
                                .service()
                                .getCommand(),
                        directory))
                .hasMessageStartingWith("test:4: service.command names the program './missing'");
        assertThatThrownBy(() -> ServiceEnvironment.checkCommand(
                        parseSpec(SERVICE + "    A: ${env:LOCKBENCH_UNSET}")
                                .service()
                                .getCommand(),
                        directory))
                .hasMessageStartingWith("test:7: service.env.A uses ${env:LOCKBENCH_UNSET}");
    }

    private static ServiceSpec parseSpec(String yaml, String... overrides) {
        return (ServiceSpec) Scenarios.parseScenario(yaml, overrides).getWorkload();
    }

    @Test
    void serviceThatNamesRedisAcceptsRedisFaults() {
        assertThat(Scenarios.parseScenario(SERVICE).getRedisNodeCount()).isZero();
        assertThat(Scenarios.parseScenario(
                                SERVICE, "service.env.R=${redis.url}", "faults=[{kind: redis-failover}, {kind: cut}]")
                        .getRedisNodeCount())
                .isOne();
    }

    @Test
    void onlyLaunchSettingsSeparateProcesses() {
        Object key = parseSpec(SERVICE, DATABASE).getProcessKey();

        assertThat(parseSpec(SERVICE, DATABASE, "service.write.path=/other", "service.restart=true")
                        .getProcessKey())
                .isEqualTo(key);
        assertThat(List.of(
                        "instances=2",
                        "database.engine=postgresql",
                        "service.env.MODE=other",
                        "sql.setup=CREATE TABLE t (n INT)"))
                .allSatisfy(override -> assertThat(
                                parseSpec(SERVICE, DATABASE, override).getProcessKey())
                        .isNotEqualTo(key));
    }

    @Test
    void storedResultHasSettingsButNoSecretOfEnv() {
        Scenario scenario = ScenarioSource.ofBuiltIn(
                        "test",
                        SERVICE
                                + "    API_KEY: hidden-1\n    DB_PASSWORD: ${database.password}\ninstances: 2\nsql.setup: [DO 1]")
                .resolveScenario(Overrides.fromOptions(
                        List.of(),
                        List.of(
                                "service.env.CLIENT_SECRET=hidden-2",
                                "service.env.POOL=5",
                                "service.env.CONFIG='{\"token\":\"hidden-4\"}'"),
                        List.of("service.env.BROKER=['amqp://user:hidden-3@broker', plain]")));

        String stored = Json.MAPPER.writeValueAsString(Result.createInitial(scenario));

        assertThat(stored)
                .doesNotContain("hidden")
                .contains("locking", "${database.password}", "service.env.POOL=5", "exec shop ${port}");
        ServiceSpec restored = (ServiceSpec)
                Json.MAPPER.readValue(stored, Result.class).scenario().getWorkload();
        assertThat(restored.instanceCount()).isEqualTo(2);
        assertThat(restored.setup()).containsExactly(SetupItem.of("DO 1"));
        assertThat(restored.findUrl()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        true  | {"user":"a","password":"hidden"}
        true  | {"mail": {"apiKey" : "&hidden"}}
        true  | {"nested":"{\\"salt\\":\\"hidden\\"}"}
        true  | {user: a, credentials: 'hidden'}
        true  | dsn: hidden
        true  | -Dauth.value=hidden
        true  | token=${port}hidden
        false | {"user":"a","password":"${database.password}"}
        false | password=${database.password} sslmode=disable
        false | jdbc:mysql://${database.host}:${database.port}/a?allowPublicKeyRetrieval=true
        """)
    void masksEnvValueWithSecretEntry(boolean expectedSecret, String value) {
        Scenario scenario = Scenarios.parseScenario(SERVICE + "    CONFIG: " + Json.MAPPER.writeValueAsString(value));
        ServiceCommand command =
                ((ServiceSpec) scenario.getWorkload()).service().getCommand();

        assertThat(Json.MAPPER.writeValueAsString(Result.createInitial(scenario)))
                .contains("\"CONFIG\":" + Json.MAPPER.writeValueAsString(expectedSecret ? "***" : value));
        assertThat(new ServiceEnvironment(command, Path.of("."), null, null)
                        .listSecrets()
                        .isEmpty())
                .isNotEqualTo(expectedSecret);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{scenario: {service: {command: [sh, '${port}'], write.path: /a, outcomes.placed: 200}}}",
                "{scenario: empty, set: {service.command: [sh, '${port}'], service.write.path: /a, service.outcomes.placed: 200}}",
                "{scenario: {variants: {a: {service: {command: [sh, '${port}'], write.path: /a, outcomes.placed: 200}}}}}"
            })
    void apiRejectsCommand(String body) {
        assertThatThrownBy(() -> RequestParser.parseRunRequest(
                        body.getBytes(UTF_8), name -> ScenarioSource.ofBuiltIn(name, "repeats: 1")))
                .hasMessageContaining("the API runs only the stock workload");
    }

    @Test
    void suspectsMemoryStateOnlyIfProcessesAreReusedAndFirstStormPassed() {
        assertThat(listSuspicions(SERVICE)).hasSize(1);
        assertThat(listSuspicions(SERVICE + "warmup: 0s")).isEmpty();
        assertThat(listSuspicions(SERVICE + "  restart: true")).isEmpty();
    }

    private static List<Finding> listSuspicions(String yaml) {
        return Assessment.of(Scenarios.buildResult(yaml, Map.of("service", TrialBuilder::loseUpdates)))
                .findings()
                .stream()
                .filter(RunFinding.MemoryStateSuspected.class::isInstance)
                .toList();
    }
}
