package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.invariant.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a check is validated before the load, and that the supplied checks can fail. */
class SqlCheckTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{typo: {sql.checks: {a: SELECT n FROM typo}}}",
                "{valid: {}, typo: {sql.checks: {a: SELECT n FROM typo}}, last: {}}"
            })
    void invalidCheckOfAnyVariantExitsWith2BeforeAnyTrial(String variants) throws IOException {
        Path file = Files.writeString(directory.resolve("mine.yaml"), """
                sql.setup: CREATE TABLE counters (n INT)
                transaction.steps: [DO 1]
                storm: {orders: 2, writers: 2}
                warmup: 0s
                variants: %s
                """.formatted(variants));
        List<String> contentsBefore = TestServers.listContents();

        Cli cli = Cli.runScenario(file.toString(), directory.resolve("out"), "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.err()).contains("the check 'a'", "typo");
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }

    @ParameterizedTest
    @CsvSource({
        "lockbench-app/src/main/resources/scenarios/missing-index.yaml, seats",
        "lockbench-app/src/main/resources/scenarios/stale-retry.yaml, products",
        "docs/your-sql.md, products"
    })
    void suppliedCheckFailsIfNothingIsStored(String source, String table) throws IOException {
        String sqlSection = Pattern.compile("(?m)^sql:\\n( .*\\n)+")
                .matcher(Files.readString(LaunchedProcess.CHECKOUT.resolve(source)))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Path file = Files.writeString(directory.resolve("mine.yaml"), sqlSection + """
                transaction: {setup: [DELETE FROM %s], steps: [DO 1]}
                storm: {orders: 4, writers: 2}
                probe.rate: 0
                warmup: 0s
                repeats: 1
                """.formatted(table));

        Cli cli = Cli.runScenario(file.toString(), directory.resolve("out"), "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(Cli.readResult(directory.resolve("out"))
                        .trials()
                        .getFirst()
                        .audit()
                        .countViolations(Rule.CHECKS_HOLD))
                .isEqualTo(1);
    }
}
