package io.lockbench.domain.workload.sql;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditCollector;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderService;
import java.util.List;
import java.util.function.Supplier;

/** Runs a user's operation for each order, with the same admission control and retries as a strategy. */
public final class SqlShop implements OrderService {
    private final SqlOrderRunner runner;
    private final TransactionPort database;
    private final OrderProcessor processor;

    public SqlShop(
            List<CompiledOperation> operations,
            ParameterSampler sampler,
            TransactionPort database,
            OrderProcessor processor) {
        this.runner = new SqlOrderRunner(operations, sampler, processor);
        this.database = database;
        this.processor = processor;
    }

    @Override
    public OrderResult placeOrder(Order order) {
        return runner.placeOrder(order, database, (_, _) -> {});
    }

    @Override
    public ReadResult runProbeRead() {
        return database.runProbeRead();
    }

    @Override
    public PoolCounts getPoolCounts() {
        return database.getPoolCounts();
    }

    /** Waits for the orders in flight, and then combines their own violations with the audit of the checks. */
    public Audit auditTrial(Supplier<Audit> checkAuditor) {
        AuditCollector audits = new AuditCollector();
        if (audits.runStep(processor::drainOrders)) {
            database.closeConnections();
            audits.addAudit(checkAuditor);
        }
        audits.addAudit(runner::createAudit);
        return audits.toAudit();
    }
}
