package io.lockbench.adapters.jdbc;

import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.Batches;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Runs a batch's statements. Those for one product are prepared. The others have their numbers inlined, because each batch
 * size would need its own preparation.
 */
record JdbcBatches(PooledConnection connection, StockStatements sql, OrderContext leader, Runnable onLocked)
        implements Batches {
    @Override
    public Map<Integer, Long> lockProducts(Set<Integer> products) {
        Map<Integer, Long> unitsByProduct = leader.measurePhase(
                OrderContext.Phase.DATABASE,
                () -> products.size() == 1
                        ? connection.executeQuery(
                                sql.lockProduct,
                                JdbcBatches::readUnits,
                                products.iterator().next())
                        : connection.executeQueryOnce(sql.formatLockProducts(products), JdbcBatches::readUnits));
        if (unitsByProduct.size() < products.size()) {
            throw new AttemptFailedException(Reason.ERROR, ErrorInfo.of("a product has no stock row"));
        }
        onLocked.run();
        return unitsByProduct;
    }

    private static Map<Integer, Long> readUnits(ResultSet rows) throws SQLException {
        Map<Integer, Long> unitsByProduct = new HashMap<>();
        while (rows.next()) {
            unitsByProduct.put(rows.getInt(1), rows.getLong(2));
        }
        return unitsByProduct;
    }

    @Override
    public void sellStock(List<Order> orders) {
        long startNanos = System.nanoTime();
        subtractUnits(orders);
        leader.recordElapsed(OrderContext.Phase.DATABASE, startNanos);
        connection.executeStatement(sql.formatBatchInsert(orders));
    }

    private void subtractUnits(List<Order> orders) {
        Map<Integer, Long> unitsByProduct =
                orders.stream().collect(groupingBy(Order::product, Collectors.summingLong(Order::quantity)));
        if (unitsByProduct.size() == 1) {
            unitsByProduct.forEach(
                    (product, units) -> connection.executeUpdate(sql.decrementIfAvailable, units, product, units));
        } else {
            connection.executeStatement(sql.formatBatchDecrement(unitsByProduct));
        }
    }
}
