package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderContext.Phase;
import io.lockbench.domain.workload.stock.Fence;

/** The fencing token of one order's product. */
record JdbcFence(PooledConnection connection, StockStatements sql, OrderContext context) implements Fence {
    @Override
    public boolean writeToken(long token) {
        int product = context.getOrder().product();
        try {
            return context.measurePhase(
                            Phase.DATABASE,
                            () -> connection.executeUpdate(sql.writeFencingToken, token, product, token))
                    > 0;
        } catch (AttemptFailedException failure) {
            // The fencing token may have been committed, but no order was.
            throw failure.getReason() == Reason.COMMIT_LOST
                    ? new AttemptFailedException(Reason.ERROR, failure.getError())
                    : failure;
        }
    }

    @Override
    public long readToken() {
        return connection.executeQuery(
                sql.readFencingToken,
                rows -> rows.next() ? rows.getLong(1) : 0,
                context.getOrder().product());
    }
}
