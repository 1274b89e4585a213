package io.lockbench.domain.workload.stock.shop;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderService;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.stock.StockAccessPort;
import io.lockbench.domain.workload.stock.strategy.LockStrategy;
import io.lockbench.domain.workload.stock.strategy.StrategyPorts;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** One instance's view of a shop. */
public final class Shop implements OrderService, AutoCloseable {
    /** An order's response does not wait for the removal of its reservation, which may complete slightly later. */
    private static final Duration CONFIRMATION_DELAY = Duration.ofMillis(200);

    private final ShopDefinition definition;
    private final StrategyPorts ports;
    private final StockAccessPort stockAccess;
    private final LockStrategy strategy;
    private final OrderProcessor processor;
    private volatile boolean closed;

    /** Takes ownership of {@code ports}: {@link #close} closes them. */
    public Shop(ShopDefinition definition, StrategyPorts ports) {
        this.definition = definition;
        this.ports = ports;
        this.stockAccess = ports.getStockAccess();
        this.strategy = definition.getStrategyType().factory().apply(ports);
        this.processor =
                new OrderProcessor(definition.hold(), definition.stock(), definition.retry(), definition.admission());
    }

    public ShopDefinition getDefinition() {
        return definition;
    }

    @Override
    public OrderResult placeOrder(Order order) {
        return processor.placeOrder(order, this::attemptOrder);
    }

    /** An order that was backing off when the shop closed must not create Redis keys after their removal. */
    private Reason attemptOrder(OrderContext context) {
        return closed ? Reason.SHED : strategy.attemptOrder(context);
    }

    public ReadResult readStock(int product) {
        return stockAccess.readStock(product);
    }

    @Override
    public ReadResult runProbeRead() {
        return readStock(StockSettings.PROBED_PRODUCT);
    }

    @Override
    public PoolCounts getPoolCounts() {
        return stockAccess.getPoolCounts();
    }

    public long getInFlightCount() {
        return processor.getInFlightCount();
    }

    /**
     * Calls {@code reader} without stopping the shop. Returns empty if this instance had an order in flight meanwhile,
     * or if an order on any instance kept the database from reflecting the strategy's state.
     */
    public <T> Optional<T> readIfIdle(Supplier<T> reader) {
        try {
            return processor.readIfIdle(() -> readIfSettled(reader)).flatMap(Function.identity());
        } catch (AttemptFailedException failure) {
            throw createFlushFailure(failure);
        }
    }

    private <T> Optional<T> readIfSettled(Supplier<T> reader) {
        strategy.flushDeferredWork();
        OptionalLong version = strategy.findSettledVersion();
        if (version.isEmpty()) {
            Waits.sleep(CONFIRMATION_DELAY);
            version = strategy.findSettledVersion();
        }
        if (version.isEmpty()) {
            return Optional.empty();
        }
        T result = reader.get();
        return version.equals(strategy.findSettledVersion()) ? Optional.of(result) : Optional.empty();
    }

    /** Rejects further orders on this instance, waits for those in flight, and flushes the write-behind. */
    public void drainOrders() {
        processor.drainOrders();
        try {
            strategy.flushDeferredWork();
        } catch (AttemptFailedException failure) {
            throw createFlushFailure(failure);
        }
    }

    private static EnvironmentException createFlushFailure(AttemptFailedException failure) {
        Waits.checkInterrupted();
        return new EnvironmentException("the shop could not flush its write-behind: " + failure.getDescription());
    }

    @Override
    public void close() {
        closed = true;
        processor.close();
        strategy.close();
        ports.close();
    }
}
