package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.StartedShop;
import io.lockbench.app.TestServers;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.operation.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartedServiceTest {
    private static final String SERVICE = """
        service.command: %s
        service.outcomes: {placed: 200, sold-out: 409}
        storm: {orders: 20, writers: 4}
        warmup: 0s
        """.formatted(StartedShop.formatCommand());

    private static final String DATABASE_SERVICE = SERVICE + """
        service.env: {DB_URL: '${database.jdbc_url}'}
        service.write.path: /orders
        sql.setup: ['CREATE TABLE products (stock INT); INSERT INTO products VALUES (100); CREATE TABLE orders (process_id INT)']
        """;

    @TempDir
    private Path directory;

    private Assessment runScenario(String yaml) {
        return TestServers.runScenario(TestServers.parseScenario(yaml), directory);
    }

    private String readLog(int number) throws IOException {
        try (Stream<Path> runDirectories = Files.list(directory)) {
            return Files.readString(runDirectories.findFirst().orElseThrow().resolve("service-" + number + ".log"));
        }
    }

    private static long countStarts(String log) {
        return log.lines()
                .filter(line -> line.startsWith("[lockbench] starting"))
                .count();
    }

    private static void assertFinishedWithoutViolation(Result result) {
        assertThat(result.state()).as(result.error()).isEqualTo(Result.State.FINISHED);
        assertThat(result.trials()).allSatisfy(trial -> {
            assertThat(trial.audit().checked()).isNotEmpty();
            assertThat(trial.audit().violations()).isEmpty();
        });
    }

    @Test
    void instancesShareRestoredDatabaseAndTakeOrdersInTurn() throws IOException {
        List<String> contentsBefore = TestServers.listContents();

        Result result = runScenario(DATABASE_SERVICE + """
            instances: 2
            repeats: 2
            service.ready.path: /health
            service.login: [{path: /login, capture: {token: {regex: '.+'}}}]
            service.stock.sql: SELECT stock FROM products
            service.checks:
              restored: {assert: SELECT stock = 80 FROM products}
              in turn: SELECT process_id FROM orders GROUP BY process_id HAVING COUNT(*) <> 10
            variants: {serial: {storm.writers: 1}}
            """).result();

        assertFinishedWithoutViolation(result);
        assertThat(result.trials()).hasSizeGreaterThanOrEqualTo(2);
        assertThat(readLog(1)).contains("&password=***&", "issued ***").doesNotContain("token-of");
        assertThat(countStarts(readLog(2))).isOne();
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
    }

    @Test
    void lostCommitAcknowledgementsLeaveStoredOrdersAndViolationUnderFaultFailsRun() throws IOException {
        Assessment assessment = runScenario(DATABASE_SERVICE + """
            database.engine: postgresql
            repeats: 2
            faults: [{kind: cut-after-commit, share: 100%}]
            service.checks:
              only placed orders are stored: {assert: 'SELECT COUNT(*) = :placed FROM orders'}
            """);

        assertThat(assessment.result().trials())
                .hasSizeGreaterThanOrEqualTo(2)
                .allMatch(trial -> trial.audit().hasViolations());
        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(countStarts(readLog(1)))
                .isEqualTo(assessment.result().trials().size());
    }

    @Test
    void namedLockOfOneServiceDoesNotBlockAnother() {
        Result result = runScenario(SERVICE + """
            service.env: {DB_URL: '${database.jdbc_url}'}
            service.write.path: /leader
            repeats: 1
            vary: {service.env.MODE: [first, second]}
            """).result();

        assertThat(result.state()).as(result.error()).isEqualTo(Result.State.FINISHED);
        assertThat(result.trials())
                .hasSizeGreaterThanOrEqualTo(2)
                .allMatch(trial -> trial.measurement().writes().countByStatus(Status.PLACED) == 20);
    }

    @Test
    void ordersFailOverWhileInstanceIsKilled() throws IOException {
        Result result = runScenario(SERVICE.replace("orders: 20, writers: 4", "duration: 1s, rate: 100") + """
            service.write.path: /health
            instances: 2
            repeats: 1
            faults: [{kind: kill-instance, lasting: 1m}]
            """)
                .result();

        assertThat(result.state()).as(result.error()).isEqualTo(Result.State.FINISHED);
        // Only a request that was on its way to the killed process has no answer.
        assertThat(result.trials())
                .isNotEmpty()
                .allMatch(trial -> trial.measurement().writes().countByStatus(Status.FAILED) == 0);
        assertThat(countStarts(readLog(1))).isGreaterThan(1);
        assertThat(countStarts(readLog(2))).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"service.stock.path: /memory/stock", "service.state: {left: {path: /memory/stock}}", ""})
    void stateInMemoryStopsRunAndNamesRestart(String reader) {
        Result result = runScenario(SERVICE + "service.write.path: /memory/orders\n" + reader)
                .result();

        assertThat(result.error()).contains("service.restart: true");
        assertThat(result.trials()).hasSize(1);
    }

    @Test
    void restartGivesEachTrialNewProcess() throws IOException {
        Result result = runScenario(SERVICE + """
            service.write.path: /memory/orders
            service.stock.path: /memory/stock
            service.restart: true
            repeats: 2
            """).result();

        assertFinishedWithoutViolation(result);
        assertThat(countStarts(readLog(1)))
                .isGreaterThan(1)
                .isEqualTo(result.trials().size());
    }

    @Test
    void exitUnderLoadFailsRunEvenIfFailedOrdersAreExpected() {
        Assessment assessment =
                runScenario(SERVICE + "service.write.path: /crash\nexpect: [service.failed_share <= 100%]");

        assertThat(assessment.getGrade()).isEqualTo(RunStatus.Grade.UNEXPECTED);
        assertThat(assessment.result().error()).contains("exit code 9", "crashing");
    }
}
