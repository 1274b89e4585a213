package io.lockbench.domain.workload.stock.strategy;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.StockSession;
import io.lockbench.domain.workload.stock.strategy.Traits.HoldConcurrency;
import io.lockbench.domain.workload.stock.strategy.Traits.RequiredResource;
import io.lockbench.domain.workload.stock.strategy.Traits.Safety;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Redis counts the sold units that are not yet written to the database. A flush that fails between its two writes is repeated
 * in full, and so subtracts the units twice.
 */
public final class SubtractingFlush implements LockStrategy {
    public static final StrategyType TYPE = new StrategyType(
            "SUBTRACTING_FLUSH",
            "Counts sales in Redis; flushes by adding to the database, then subtracting in Redis",
            new Traits(Safety.UNSAFE, true, HoldConcurrency.OVERLAPPING, RequiredResource.REDIS_LOCK)
                    .withHoldBeforeSecuringStock(),
            SubtractingFlush::new);

    private final StockAccessPort stockAccess;
    private final WriteBehindPort database;
    private final ProductCounterPort unflushedUnits;
    private final Lock flushLock = new ReentrantLock();
    private final PeriodicTask flushTask;

    private SubtractingFlush(StrategyPorts ports) {
        this.stockAccess = ports.getStockAccess();
        this.database = ports.getWriteBehind();
        this.unflushedUnits = ports.createProductCounter();
        this.flushTask = new PeriodicTask(Duration.ofMillis(100), this::flushDeferredWork);
    }

    @Override
    public Reason attemptOrder(OrderContext context) {
        Order order = context.getOrder();
        context.runHoldOnce();
        try (StockSession session = stockAccess.openSession(context)) {
            if (session.readStock().quantity() - unflushedUnits.addAndGet(order.product(), 0) < order.quantity()) {
                return Reason.SOLD_OUT;
            }
            session.insertOrder();
        }
        unflushedUnits.addAndGet(order.product(), order.quantity());
        return Reason.PLACED;
    }

    @Override
    public void flushDeferredWork() {
        try {
            flushLock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw AttemptFailedException.createInterrupted();
        }
        try {
            flushProducts();
        } finally {
            flushLock.unlock();
        }
    }

    private void flushProducts() {
        for (int product : unflushedUnits.listProducts()) {
            long units = unflushedUnits.addAndGet(product, 0);
            ReadResult before = stockAccess.readStock(product);
            if (units > 0 && before.error() == null) {
                database.writeLevels(List.of(new CounterPort.Level(
                        product, before.quantity() - units, OrderTimestamps.toEpochMicros(System.nanoTime()))));
                unflushedUnits.addAndGet(product, -units);
            }
        }
    }

    @Override
    public void close() {
        flushTask.close();
    }
}
