package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.lockbench.adapters.Json;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class SchemaCommandTest {
    private static final Schema SCHEMA = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Cli.runCommand("schema").out());

    private static List<?> validateYaml(String yaml) {
        return SCHEMA.validate(
                Json.MAPPER.writeValueAsString(new Load(LoadSettings.builder().build()).loadFromString(yaml)),
                InputFormat.JSON);
    }

    @Test
    void acceptsBooleanForOptionalFlag() {
        assertThat(validateYaml("transaction.autocommit: true")).isEmpty();
    }

    @Test
    void everyBuiltInScenarioIsValid() {
        assertThat(BuiltInScenarios.NAMES)
                .allSatisfy(name -> assertThat(validateYaml(BuiltInScenarios.readYaml(name)))
                        .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x-common: {anything: [1]}",
                "faults: [{kind: kill-mysql}, {kind: cut, server: mysql}]",
                "{admission.limit: none, retry: {attempts: none}, faults: none, vary: none, service.reset: none}",
                "{service.headers.X-Key: a, sql: {checks.sum: SELECT 1}}",
                "variants: {a: {service.headers.X-Key: a, admission.limit: none}}"
            })
    void acceptsExtensionKeysSynonymsNoneAndMapEntries(String yaml) {
        assertThat(validateYaml(yaml)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pool: {sise: 5}",
                "hold: 10",
                "strategy: PESIMISTIC",
                "faults: [{knid: cut}]",
                "transaction.steps: [{rnu: DO 1}]",
                "service: {reset.pth: /reset}",
                "pool.size: none",
                "pool: {x-size: 5}",
                "variants: {a: {via: ftp}}",
                "transaction.steps: [{when: x, then: panic}]"
            })
    void rejectsInvalidScenario(String yaml) {
        assertThat(validateYaml(yaml)).isNotEmpty();
    }
}
