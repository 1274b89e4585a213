package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderContext.Phase;
import io.lockbench.domain.workload.stock.Slots;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalInt;

/** The slots of one order's product. */
record JdbcSlots(PooledConnection connection, StockStatements sql, int slotCount, OrderContext context)
        implements Slots {
    @Override
    public int getSlotCount() {
        return slotCount;
    }

    @Override
    public OptionalInt lockFreeSlot() {
        return context.measurePhase(
                Phase.DATABASE,
                () -> connection.executeQuery(
                        sql.lockFreeSlot,
                        rows -> rows.next() ? OptionalInt.of(rows.getInt(1)) : OptionalInt.empty(),
                        getProduct(),
                        context.getOrder().quantity()));
    }

    @Override
    public long[] lockAllSlots() {
        return context.measurePhase(
                Phase.DATABASE, () -> connection.executeQuery(sql.lockAllSlots, this::readQuantities, getProduct()));
    }

    @Override
    public boolean subtractUnits(int slot, long units) {
        return context.measurePhase(
                        Phase.DATABASE,
                        () -> connection.executeUpdate(sql.decrementSlot, units, getProduct(), slot, units))
                > 0;
    }

    private long[] readQuantities(ResultSet rows) throws SQLException {
        long[] quantities = new long[slotCount];
        while (rows.next()) {
            quantities[rows.getInt(1)] = rows.getLong(2);
        }
        return quantities;
    }

    private int getProduct() {
        return context.getOrder().product();
    }
}
