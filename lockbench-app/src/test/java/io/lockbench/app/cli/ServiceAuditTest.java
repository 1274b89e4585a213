package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.TestServers;
import io.lockbench.app.cli.TestService.Behavior;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the audit of the service workload against services with known defects. */
class ServiceAuditTest extends AbstractServiceTest {
    @Test
    void correctServicePassesEveryRunAndReceivesUniqueIds() throws IOException {
        int runCount = Boolean.getBoolean("full") ? 20 : 2;
        try (TestService service = new TestService(Behavior.CORRECT)) {
            for (int i = 0; i < runCount; i++) {
                Cli cli = runScenario(service, SMALL_RUN_OPTIONS.replace("warmup=0s", "warmup=1s") + LOOKUP_OPTIONS);
                assertThat(cli.exitCode()).as(cli.toString()).isZero();
                assertThat(readLatestSummary().getAudits().getMergedAudit().checked())
                        .isEqualTo(Rule.STOCK_RULES);
                assertThat(cli.err()).doesNotContain("servers");
            }
            assertThat(service.receivedOrderIds).hasSize(runCount * 60).doesNotHaveDuplicates();
            assertThat(readLatestSummary().countOrders(Status.PLACED)).isEqualTo(TestService.INITIAL_STOCK);
        }
    }

    @ParameterizedTest
    @CsvSource({"LOSES_UPDATES, NO_LOST_UPDATE", "OVERSELLS, NO_OVERSELL", "DROPS_FIRST_ORDER, ACKNOWLEDGED_IS_STORED"})
    void injectedDefectFailsAudit(Behavior behavior, Rule expectedRule) throws IOException {
        try (TestService service = new TestService(behavior)) {
            service.processingTime = Duration.ofMillis(behavior == Behavior.DROPS_FIRST_ORDER ? 1 : 500);
            Cli cli = runScenario(
                    service, SMALL_RUN_OPTIONS + LOOKUP_OPTIONS + "--junit " + directory.resolve("ci/junit.xml"));
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(readLatestSummary().getAudits().getMergedAudit().countViolations(expectedRule))
                    .isPositive();
            assertThat(directory.resolve("ci/junit.xml"))
                    .content()
                    .contains("failures=\"1\"", "service passes its audit\"><failure");
        }
    }

    @Test
    void retriesAuditRequestsThatFailOnce() throws IOException {
        try (TestService service = new TestService(Behavior.CORRECT)) {
            Set<String> failedPaths = ConcurrentHashMap.newKeySet();
            service.errorStatusByPath = path -> path.matches("/\\w+/\\d+") && failedPaths.add(path) ? 503 : 0;
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + LOOKUP_OPTIONS);
            assertThat(cli.exitCode()).as(cli.toString()).isZero();
            assertThat(readLatestSummary().getAudits().getMergedAudit().checked())
                    .isEqualTo(Rule.STOCK_RULES);
        }
    }

    @ParameterizedTest
    @CsvSource({"DROPS_FIRST_ORDER, /products/, ACKNOWLEDGED_IS_STORED", "LOSES_UPDATES, /orders/, NO_LOST_UPDATE"})
    void keepsProvenViolationIfAuditCannotFinish(Behavior behavior, String failingPath, Rule expectedRule)
            throws IOException {
        try (TestService service = new TestService(behavior)) {
            service.processingTime = Duration.ofMillis(behavior == Behavior.LOSES_UPDATES ? 500 : 1);
            service.errorStatusByPath =
                    path -> path.startsWith(failingPath) && !service.receivedOrderIds.isEmpty() ? 401 : 0;
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + LOOKUP_OPTIONS);
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(readLatestSummary().getAudits().getMergedAudit().countViolations(expectedRule))
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/orders/${order}", "/orders/1${order}"})
    void incompleteLookupsGiveNeitherViolationNorPass(String lookupPath) throws IOException {
        try (TestService service = new TestService(Behavior.CORRECT)) {
            AtomicInteger lookupCount = new AtomicInteger();
            service.errorStatusByPath =
                    path -> path.startsWith("/orders/") && lookupCount.incrementAndGet() > 10 ? 401 : 0;
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + "--set service.order.path=" + lookupPath);
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(3);
            assertThat(readLatestSummary().getAudits().getMergedAudit().getVerdict())
                    .isEqualTo(AuditVerdict.NONE);
        }
    }

    @Test
    void expectedViolationExitsWith0() throws IOException {
        try (TestService service = new TestService(Behavior.DROPS_FIRST_ORDER)) {
            assertThat(runScenario(service, SMALL_RUN_OPTIONS + LOOKUP_OPTIONS + "--set expect=service.audit==fail")
                            .exitCode())
                    .isZero();
        }
    }

    @Test
    void reportsWarmUpViolationAndNoVerdictIfAllLookupsMiss() throws IOException {
        try (TestService service = new TestService(Behavior.DROPS_FIRST_ORDER)) {
            assertThat(runScenario(service, SMALL_RUN_OPTIONS.replace("warmup=0s", "warmup=1s") + LOOKUP_OPTIONS)
                            .out())
                    .contains("acknowledged but not stored");
            assertThat(runScenario(service, SMALL_RUN_OPTIONS + LOOKUP_OPTIONS + "--set service.order.json=/typo")
                            .exitCode())
                    .isEqualTo(3);
            assertThat(readLatestSummary().getAudits().getMergedAudit().getVerdict())
                    .isEqualTo(AuditVerdict.NONE);
        }
    }

    @Test
    void failureAfterCommitIsUnknownIsNotRetriedAndIsInconclusive() throws IOException {
        try (TestService service = new TestService(Behavior.FAILS_AFTER_COMMIT)) {
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS);
            assertThat(readLatestSummary().countOrders(Status.UNKNOWN)).isEqualTo(20);
            assertThat(service.receivedOrderIds).hasSize(30);
            assertThat(readLatestSummary().getAudits().getMergedAudit().getVerdict())
                    .isEqualTo(AuditVerdict.INCONCLUSIVE);
            assertThat(cli.out().replaceAll("\\s+", " "))
                    .contains("10 × HTTP 502", "Not tested: acknowledged-is-stored and stored-was-accepted");
        }
    }

    @Test
    void waitsForSettleDelayBeforeAudit() throws IOException {
        try (TestService service = new TestService(Behavior.UPDATES_STOCK_ASYNCHRONOUSLY)) {
            assertThat(runScenario(
                                    service,
                                    SMALL_RUN_OPTIONS.replace("orders=30", "orders=20") + "--set service.settle=1s")
                            .exitCode())
                    .isZero();
        }
    }

    @Test
    void readsStockWithReadOnlySqlQuery() throws IOException {
        TestServers.SQL.execute("CREATE TABLE inventory (id INT, units INT) SELECT 1 AS id, 20 AS units");
        try (TestService service = new TestService(Behavior.CORRECT)) {
            String options = SMALL_RUN_OPTIONS + "--mysql-url " + TestServers.getMySqlUrl("lockbench")
                    + " --set service.stock.path= --set service.stock.json= --set service.stock.sql=";
            // The service never updates this table.
            assertThat(runScenario(service, options + "SELECT\tunits\tFROM\tinventory\tWHERE\tid=:product")
                            .out())
                    .contains("from 20 to 20");
            assertThat(runScenario(service, options + "SELECT\tunits\tFROM\tinventory\tFOR\tUPDATE")
                            .err())
                    .contains("READ ONLY");
        } finally {
            TestServers.SQL.execute("DROP TABLE inventory");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 429, 500, 302})
    void serviceThatFailsMostOrdersExitsWith1(int status) throws IOException {
        try (TestService service = new TestService(Behavior.CORRECT)) {
            AtomicInteger orderCount = new AtomicInteger();
            service.errorStatusByPath = path -> path.equals("/orders") && orderCount.incrementAndGet() > 1 ? status : 0;
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + "--junit " + directory.resolve("junit.xml"));
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(cli.out()).startsWith("FAILED: service did not complete");
            assertThat(directory.resolve("junit.xml")).content().contains("service completes its requests\"><failure");
        }
    }

    @Test
    void serviceThatHangsUnderStormExitsWith1() throws IOException {
        try (TestService service = new TestService(Behavior.LOSES_UPDATES)) {
            service.processingTime = Duration.ofMinutes(1);
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + "--set storm.deadline=100ms");
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(cli.out()).startsWith("FAILED: service hung");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--set service.order.path=/counts/${order}",
                "--vary service.order.path='/orders/${order}','/counts/${order}'"
            })
    void lookupThatFindsUnsentOrderExitsWith2BeforeAnyOrder(String lookupOptions) throws IOException {
        try (TestService service = new TestService(Behavior.DROPS_FIRST_ORDER)) {
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS.replace("warmup=0s", "warmup=1s") + lookupOptions);
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
            assertThat(cli.err()).contains("service.order.json", "{\"count\": 0}");
            assertThat(service.receivedOrderIds).isEmpty();
        }
    }

    @Test
    void countOfZeroMeansNotStored() throws IOException {
        try (TestService service = new TestService(Behavior.DROPS_FIRST_ORDER)) {
            Cli cli = runScenario(
                    service,
                    SMALL_RUN_OPTIONS + "--set service.order.path=/counts/${order} --set service.order.json=/count");
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(readLatestSummary().getAudits().getMergedAudit().countViolations(Rule.ACKNOWLEDGED_IS_STORED))
                    .isEqualTo(1);
        }
    }
}
