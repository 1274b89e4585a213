package io.lockbench.app.bench;

import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.jdbc.SqlSandbox;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.bootstrap.Databases;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.CheckAuditor;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures checks that join {@code lockbench_history}, in a JVM with a 256 MB heap. */
final class HistoryBench {
    private static final int SMALL_COUNT = 100_000;
    private static final int LARGE_COUNT = 1_000_000;

    /** The last request has no row, so that the checks must find exactly two violations. */
    private static final String SCENARIO = """
sql.setup:
  - CREATE TABLE digits AS WITH RECURSIVE up (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < 999) SELECT n FROM up
  - CREATE TABLE tickets (id BIGINT PRIMARY KEY, code VARCHAR(40))
  - INSERT INTO tickets SELECT 1000 * a.n + b.n, CONCAT('ticket-', 1000 * a.n + b.n) FROM digits a, digits b WHERE 1000 * a.n + b.n BETWEEN 1 AND REQUEST_COUNT - 1 ORDER BY 1
sql.checks:
  stored: SELECT h.id FROM lockbench_history h LEFT JOIN tickets t ON t.id = h.id AND t.code = h.code WHERE h.status = 'placed' AND t.id IS NULL
  acknowledged: SELECT id FROM tickets t WHERE NOT EXISTS (SELECT 1 FROM lockbench_history h WHERE h.id = t.id)
  counted: {assert: 'SELECT COUNT(*) = :placed FROM tickets JOIN lockbench_history USING (code)'}
parameters: {member: {range: [1, 100000]}, amount: {values: [1.50, 2]}}
transaction.steps: [SELECT 1]
database.engine: ENGINE
""";

    private HistoryBench() {}

    static void runBenchmark(BenchmarkContext context) {
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            runBenchmark(context, engine);
        }
    }

    private static void runBenchmark(BenchmarkContext context, DatabaseEngine engine) {
        BenchmarkContext.CommandResult result = context.runCommand(
                Map.of(),
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx256m",
                "-Dcheckout=" + System.getProperty("checkout"),
                "-cp",
                System.getProperty("java.class.path"),
                HistoryBench.class.getName(),
                engine.name());
        double smallSeconds = result.parseNumber("small: (\\S+)");
        double largeSeconds = result.parseNumber("large: (\\S+)");
        context.checkAtMost(
                "%s: time per request of three checks, 1 million (%.1f s) against 100,000 (%.1f s)"
                        .formatted(engine.getDisplayName(), largeSeconds, smallSeconds),
                Estimate.meanOf(largeSeconds / LARGE_COUNT / (smallSeconds / SMALL_COUNT)),
                "×",
                1.5);
    }

    public static void main(String[] arguments) {
        try (Servers servers = new Servers(ServerChoice.DEFAULT)) {
            ConnectionFactory connections = Databases.createConnectionFactory(
                    servers.getDatabase(DatabaseEngine.valueOf(arguments[0])).url());
            // Warms up the JIT.
            measureChecks(connections, SMALL_COUNT);
            System.out.println("small: " + measureChecks(connections, SMALL_COUNT));
            System.out.println("large: " + measureChecks(connections, LARGE_COUNT));
        }
    }

    /** Returns the seconds that recording the history and running the checks take. */
    private static double measureChecks(ConnectionFactory connections, int requestCount) {
        SqlSpec spec = (SqlSpec) BenchmarkContext.parseSettings(SCENARIO.replace(
                                "REQUEST_COUNT", String.valueOf(requestCount))
                        .replace("ENGINE", connections.dialect().getEngine().getKey()))
                .workload();
        CheckAuditor checks = new CheckAuditor(spec.getSqlOrEmpty().checks(), spec.engine());
        OrderHistory history = new OrderHistory(spec.stock());
        try (SqlSandbox sandbox = new SqlSandbox(connections, spec.listSetupItems(), 0);
                HistorySpool spool =
                        new HistorySpool(new HistoryRows(spec.getMix(), List.of("code"), 0), checks, Set.of())) {
            sandbox.createSchemas();
            long startNanos = System.nanoTime();
            for (long id = 1; id <= requestCount; id++) {
                StepTrace trace = new StepTrace(1, 1);
                trace.setCapture(0, "ticket-" + id);
                Order order = new Order(id, 1, 1, 0);
                OrderResult result = OrderResult.of(Reason.PLACED, null).withStepTrace(trace);
                history.recordCompletion(order, result);
                spool.recordCompletion(order, result);
            }
            Audit audit = sandbox.callWithChecks(
                    spool,
                    session -> checks.auditTrial(
                            session, CheckAuditor.createVariables(history::countOrders), history, Map.of()));
            if (audit.countViolations(Rule.CHECKS_HOLD) != 2) {
                throw new IllegalStateException("expected 2 violations, but got " + audit);
            }
            return (System.nanoTime() - startNanos) / 1e9;
        }
    }
}
