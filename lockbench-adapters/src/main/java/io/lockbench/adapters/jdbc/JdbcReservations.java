package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderContext.Phase;
import io.lockbench.domain.workload.stock.Reservations;
import java.time.Duration;

/**
 * The reservations of one order. The product's row is updated last, so it is locked only for the round trip of the
 * commit, and its holder waits for no other lock.
 */
record JdbcReservations(PooledConnection connection, StockStatements sql, Duration lease, OrderContext context)
        implements Reservations {

    /** A row of the reservations table. */
    record Row(long orderId, long token, int product, int quantity) {
        /** Must run in a transaction. */
        void releaseUnits(PooledConnection connection, StockStatements sql) {
            if (connection.executeUpdate(sql.deleteReservation, orderId, token) > 0) {
                connection.executeUpdate(sql.incrementStock, quantity, product);
            }
        }
    }

    @Override
    public boolean reserveUnits(long token) {
        Order order = context.getOrder();
        long expiresMicros = OrderTimestamps.toEpochMicros(System.nanoTime() + lease.toNanos());
        connection.executeUpdate(
                sql.insertReservation, order.id(), token, order.product(), order.quantity(), expiresMicros);
        return context.measurePhase(
                Phase.DATABASE,
                () -> connection.executeUpdate(
                                sql.decrementIfAvailable, order.quantity(), order.product(), order.quantity())
                        > 0);
    }

    @Override
    public boolean consumeUnits(long token) {
        return connection.executeUpdate(
                        sql.deleteReservation, context.getOrder().id(), token)
                > 0;
    }

    @Override
    public void releaseUnits(long token) {
        Order order = context.getOrder();
        long startNanos = System.nanoTime();
        new Row(order.id(), token, order.product(), order.quantity()).releaseUnits(connection, sql);
        context.recordElapsed(Phase.DATABASE, startNanos);
    }
}
