package io.lockbench.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import io.lockbench.domain.workload.stock.strategy.CounterPort;
import io.lockbench.domain.workload.stock.strategy.WriteBehindPort;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/** One instance's connections to a shop's tables. */
public final class JdbcStockAccess implements StockAccessPort, WriteBehindPort, AutoCloseable {
    private final StockStatements sql;
    private final ShopDefinition definition;
    private final SharedPools pools;

    JdbcStockAccess(SqlDialect dialect, StockStatements sql, ShopDefinition definition, Supplier<HikariConfig> config) {
        this.sql = sql;
        this.definition = definition;
        this.pools = new SharedPools(dialect, definition.pool(), config);
    }

    @Override
    public StockSession openSession(OrderContext context) {
        return new JdbcStockSession(pools.borrowConnection(context), sql, definition, context);
    }

    @Override
    public ReadResult readStock(int product) {
        return pools.runRead(connection -> connection
                .executeQuery(sql.readStock, JdbcStockSession::mapStockRow, product)
                .quantity());
    }

    @Override
    public void releaseExpiredReservations() {
        try (PooledConnection connection = pools.borrowConnection()) {
            List<JdbcReservations.Row> expiredRows =
                    connection.executeQuery(
                            sql.listExpiredReservations,
                            new RowMapperResultSetExtractor<>((row, _) -> new JdbcReservations.Row(
                                    row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4)))::extractData,
                            OrderTimestamps.toEpochMicros(System.nanoTime()));
            // One transaction each, so that no product's row is locked during a wait for another row.
            for (JdbcReservations.Row row : expiredRows) {
                connection.getTransactionControl().begin();
                row.releaseUnits(connection, sql);
                connection.getTransactionControl().commit();
            }
        }
    }

    @Override
    public void writeLevels(List<CounterPort.Level> levels) {
        try (PooledConnection connection = pools.borrowConnection()) {
            connection.getTransactionControl().begin();
            // Sorted by product, so that two instances cannot deadlock.
            levels.stream()
                    .sorted(Comparator.comparingInt(CounterPort.Level::product))
                    .forEach(level -> connection.executeUpdate(
                            sql.writeLevel, level.quantity(), level.version(), level.product(), level.version()));
            connection.getTransactionControl().commit();
        }
    }

    @Override
    public boolean findOrderOrInsertTombstone(long orderId, int product) {
        try (PooledConnection connection = pools.borrowConnection()) {
            connection.executeUpdate(sql.insertTombstone, orderId, product);
            return connection.executeQuery(sql.findOrder, ResultSet::next, orderId);
        }
    }

    @Override
    public PoolCounts getPoolCounts() {
        return pools.getCounts();
    }

    @Override
    public void close() {
        pools.close();
    }
}
