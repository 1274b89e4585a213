package io.lockbench.adapters.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that a stored scenario and its errors contain no secret value of a parameter or a feed. */
class SecretParameterTest {
    private static final String SERVICE = """
            service: {url: 'http://127.0.0.1:1', write.path: '/seats/${seat}', outcomes.placed: 201}
            service.login: [{path: /login, form: {name: '${user}'}}]
            parameters: {user: {values: [hunter0]}, seat: {values: [a]}}
            """;

    @TempDir
    private Path directory;

    private Scenario resolveScenario(String yaml, List<String> set, List<String> vary) throws IOException {
        return ScenarioSource.readFile(Files.writeString(directory.resolve("mine.yaml"), yaml))
                .resolveScenario(Overrides.fromOptions(List.of(), set, vary));
    }

    @Test
    void labelsVariedLoginValuesByIndexAndOtherValuesByText() throws IOException {
        Scenario scenario = resolveScenario(
                SERVICE + "vary: {parameters.seat.values: [window]}",
                List.of(),
                List.of("parameters.user.values=hunter1,hunter2"));

        assertThat(scenario.variants())
                .map(Variant::getName)
                .containsExactly(
                        "service parameters.seat.values=window parameters.user.values=value-1",
                        "service parameters.seat.values=window parameters.user.values=value-2");
        assertThat(Json.MAPPER.writeValueAsString(scenario)).doesNotContain("hunter");
    }

    @Test
    void storesNoSecretValuesOfSqlScenario() throws IOException {
        Scenario scenario = resolveScenario("""
                transaction.steps: ['DO :password, :token, :secret, :seat']
                parameters: {password: {values: [hunter0]}, token: {values: [a]}, seat: {values: [window]}}
                vary: {parameters.secret.values: [hunter1, hunter2]}
                """, List.of("parameters.token.values=hunter3"), List.of());

        assertThat(Json.MAPPER.writeValueAsString(scenario)).contains("window").doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            transaction.steps: ['DO :user.password'] | has no column 'password'
            transaction.steps: ['DO :typo']          | user.COLUMN
            service.write.path: /${user.password}    | has no column 'password'
            service.write.path: /${typo}             | user.COLUMN
            "service: {write.path: /a, read.path: '/${order}'}" | user.COLUMN
            """)
    void errorOmitsFirstRowOfFeedWithoutHeader(String settings, String expectedMessage) throws IOException {
        Files.writeString(directory.resolve("users.csv"), "alice,password42\nbob,password43\n");
        String service =
                settings.startsWith("service") ? "service.url: http://127.0.0.1:1\nservice.outcomes.placed: 201\n" : "";
        String yaml = service + "parameters.user: {csv: users.csv, pick: random}\n" + settings;

        assertThatThrownBy(() -> resolveScenario(yaml, List.of(), List.of()))
                .hasMessageContaining(expectedMessage)
                .message()
                .doesNotContain("alice", "password42");
    }
}
