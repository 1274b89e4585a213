package io.lockbench.adapters.jdbc;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderContext.Phase;
import io.lockbench.domain.workload.stock.Batches;
import io.lockbench.domain.workload.stock.Fence;
import io.lockbench.domain.workload.stock.Reservations;
import io.lockbench.domain.workload.stock.Slots;
import io.lockbench.domain.workload.stock.Stock;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.StockUpdate;
import io.lockbench.domain.workload.stock.StockUpdate.DecrementIfAvailable;
import io.lockbench.domain.workload.stock.StockUpdate.Overwrite;
import io.lockbench.domain.workload.stock.StockUpdate.OverwriteIfTokenMatches;
import io.lockbench.domain.workload.stock.StockUpdate.OverwriteIfVersionMatches;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Runs one order's statements on one connection, and records timings and stock reads in its context. */
final class JdbcStockSession implements StockSession {
    private final PooledConnection connection;
    private final StockStatements sql;
    private final ShopDefinition definition;
    private final OrderContext context;
    private final Order order;
    private boolean locked;
    private boolean serializable;

    JdbcStockSession(
            PooledConnection connection, StockStatements sql, ShopDefinition definition, OrderContext context) {
        this.connection = connection;
        this.sql = sql;
        this.definition = definition;
        this.context = context;
        this.order = context.getOrder();
    }

    static Stock mapStockRow(ResultSet rows) throws SQLException {
        if (!rows.next()) {
            throw new AttemptFailedException(Reason.ERROR, ErrorInfo.of("the product has no stock row"));
        }
        return new Stock(rows.getLong(1), rows.getLong(2));
    }

    @Override
    public void begin() {
        connection.getTransactionControl().deferEveryBegin();
        connection.getTransactionControl().begin();
    }

    @Override
    public void beginSerializable() {
        connection.getTransactionControl().beginSerializable();
        serializable = true;
    }

    @Override
    public Stock readStock() {
        // At SERIALIZABLE, a plain read may wait for a lock.
        return serializable
                ? context.measurePhase(Phase.DATABASE, () -> queryStock(sql.readStock))
                : queryStock(sql.readStock);
    }

    @Override
    public Stock readStockForUpdate() {
        Stock stock = context.measurePhase(Phase.DATABASE, () -> queryStock(sql.readStockForUpdate));
        recordLockAcquired();
        return stock;
    }

    @Override
    public boolean sellStock(StockUpdate update) {
        int product = order.product();
        return switch (update) {
            case Overwrite(long remaining) -> executeSale(sql.overwriteStock, remaining, product);
            case OverwriteIfVersionMatches(long remaining, long version) ->
                executeSale(sql.overwriteIfVersionMatches, remaining, product, version);
            case OverwriteIfTokenMatches(long remaining, long token) ->
                executeSale(sql.overwriteIfTokenMatches, remaining, product, token);
            case DecrementIfAvailable _ ->
                executeSale(sql.decrementIfAvailable, order.quantity(), product, order.quantity());
        };
    }

    @Override
    public void insertOrder() {
        context.measurePhase(Phase.COMMIT, this::executeOrderInsert);
    }

    @Override
    public void acquireNamedLock() {
        long seconds = Math.ceilDiv(definition.lock().getWaitNanos(context), 1_000_000_000);
        connection.executeOnClose(sql.releaseNamedLocks);
        if (!context.measurePhase(
                Phase.DATABASE,
                () -> connection.executeQuery(
                        sql.acquireNamedLock, rows -> rows.next() && rows.getBoolean(1), order.product(), seconds))) {
            throw definition.lock().createLockFailure();
        }
        recordLockAcquired();
    }

    @Override
    public Batches getBatches() {
        return new JdbcBatches(connection, sql, context, this::recordLockAcquired);
    }

    @Override
    public Slots getSlots() {
        return new JdbcSlots(connection, sql, definition.database().slots(), context);
    }

    @Override
    public Fence getFence() {
        return new JdbcFence(connection, sql, context);
    }

    @Override
    public Reservations getReservations() {
        return new JdbcReservations(connection, sql, definition.lock().lease(), context);
    }

    @Override
    public void rollback() {
        recordLockReleased();
        connection.getTransactionControl().rollback();
    }

    @Override
    public void commit() {
        recordLockReleased();
        connection.getTransactionControl().commit(context);
    }

    @Override
    public void close() {
        recordLockReleased();
        connection.close();
    }

    private void recordLockAcquired() {
        locked = true;
        context.recordLockAcquired();
    }

    private void recordLockReleased() {
        if (locked) {
            context.recordLockReleased();
        }
    }

    private Stock queryStock(String query) {
        Stock stock = connection.executeQuery(query, JdbcStockSession::mapStockRow, order.product());
        context.recordStockRead(stock.quantity());
        return stock;
    }

    private int executeOrderInsert() {
        return connection.executeUpdate(sql.insertOrder, order.id(), order.product(), order.quantity());
    }

    private boolean executeSale(String update, long... parameters) {
        boolean insertFirst = definition.database().insertFirst();
        if (insertFirst) {
            executeOrderInsert();
        }
        boolean updated = context.measurePhase(Phase.DATABASE, () -> connection.executeUpdate(update, parameters)) > 0;
        if (updated && !insertFirst) {
            executeOrderInsert();
        }
        return updated;
    }
}
