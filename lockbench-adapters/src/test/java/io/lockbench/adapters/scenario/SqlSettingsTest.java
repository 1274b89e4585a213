package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlSettingsTest {
    @TempDir
    private Path directory;

    private void resolveScenario(String yaml) throws IOException {
        ScenarioSource.readFile(Files.writeString(directory.resolve("mine.yaml"), yaml.replace('⏎', '\n')))
                .resolveScenario(Overrides.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            operations.a.steps:⏎- DO 1⏎- BEGIN                                   | 3 | a step cannot be BEGIN
            operations:⏎  a: {steps: DO 1, finally: DO (1}                       | 2 | unbalanced
            transaction.steps:⏎- {when: order == 1, then: continue}              | 2 | cannot be continue
            transaction.steps:⏎- {run: DO 1, on-error: {duplicat-key: retry}}    | 2 | Did you mean 'duplicate-key'?
            transaction.steps:⏎- {run: commit, on-error: {1062: retry}}          | 2 | only to an SQL statement
            transaction.steps:⏎- {run: hold, connection: second}                 | 2 | only to an SQL statement
            transaction.steps: DO 1⏎transaction.finally: commit                  | 2 | only SQL statements
            transaction: {steps: DO 1, retry: same-transaction,⏎  finally: DO 2} | 2 | new-transaction
            transaction.steps:⏎- SELECT COUNT(*) AS n FROM t⏎- DO :m             | 3 | no earlier step read 'm'
            transaction.steps:⏎- UPDATE t SET n = 1⏎- {when: n > 1, then: retry} | 3 | no earlier step read 'n'
            transaction.steps:⏎- SELECT * FROM t⏎- DO :user.id                   | 3 | no earlier step read 'user.id'
            transaction.steps: DO 1⏎sql.probe: SELECT :product                   | 2 | has no parameters
            transaction.steps: DO 1⏎sql.checks.a: {assert: SELECT (1}            | 2 | unbalanced
            transaction.steps: DO 1⏎faults: [{kind: kill-instance}]              | 2 | runs in the LockBench process
            transaction.steps: DO 1⏎faults: [{kind: slow-hold, lasting: 1s}]     | 2 | no operation has a hold step
            transaction.steps: DO 1⏎faults: [{kind: restart-redis}]              | 1 | does not use Redis
            seed: 1⏎service.checks.a: SELECT (1                                  | 2 | unbalanced
            seed: 1⏎service.state.a: {sql: SELECT (1}                            | 2 | unbalanced
            seed: 1⏎service.reset: [{sql: DO (1}]                                | 2 | unbalanced
            """)
    void rejectsInvalidSqlAtItsLine(String yaml, int lineNumber, String expectedMessage) {
        assertThatThrownBy(() -> resolveScenario(yaml))
                .hasMessageContainingAll("mine.yaml:" + lineNumber + ": ", expectedMessage);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT t.* FROM t", "CALL p()", "SELECT 1 AS `N`", "DELETE FROM t RETURNING n"})
    void acceptsNameThatEarlierStepMaySelect(String sql) {
        assertThatCode(() -> resolveScenario("transaction.steps:⏎- " + sql + "⏎- COMMIT;⏎- DO :n + :rows"))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREAT TABLE u (id INT); | is not an SQL statement
            SELECT 'unclosed;       | no closing '
            USE other;              | names the databases
            """)
    void reportsLineOfScriptFileWithBomAndCrLf(String statement, String expectedMessage) throws IOException {
        Files.writeString(directory.resolve("schema.sql"), "\uFEFFUSE shop;\r\nDO\r\n1;\r\n-- comment\r\n" + statement);

        assertThatThrownBy(() -> resolveScenario("{sql.setup: {file: schema.sql}, transaction.steps: DO 1}"))
                .hasMessageContainingAll("schema.sql:5: ", expectedMessage);
    }

    @Test
    void rejectsScriptFileThatIsNotUtf8() throws IOException {
        Files.writeString(directory.resolve("schema.sql"), "DO 1;", UTF_16);

        assertThatThrownBy(() -> resolveScenario("{sql.setup: {file: schema.sql}, transaction.steps: DO 1}"))
                .hasMessageContaining("UTF-8");
    }
}
