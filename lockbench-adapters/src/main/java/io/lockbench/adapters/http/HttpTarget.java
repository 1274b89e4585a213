package io.lockbench.adapters.http;

import io.lockbench.domain.load.Clock;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.ShopId;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A shop served by one or more instances. Orders and reads are distributed round-robin. */
public final class HttpTarget implements OrderTarget, AutoCloseable {
    private static final int PROBE_CONNECTION_COUNT = 32;

    private final EventLoop loop;
    private final List<RemoteShop> shops;
    private int readCount;

    public HttpTarget(EventLoop loop, List<Instance> instances, ShopId id) {
        this.loop = loop;
        this.shops = instances.stream()
                .map(instance -> new RemoteShop(loop, instance, id))
                .toList();
    }

    /**
     * Fills the instances' database pools and opens HTTP connections for {@code expectedInFlight} concurrent orders.
     */
    public void openConnections(int expectedInFlight) {
        callOnEachShop(
                "open the shop on the app",
                shop -> shop.openConnections(Math.ceilDiv(expectedInFlight, shops.size()), PROBE_CONNECTION_COUNT));
    }

    @Override
    public void submitInvocation(Order order, Consumer<OrderResult> callback) {
        sendOrder(order, callback, 0);
    }

    /** Fails over to the next instance if the connection attempt fails, as a load balancer does. */
    private void sendOrder(Order order, Consumer<OrderResult> callback, int attemptCount) {
        shops.get((int) ((order.id() - 1 + attemptCount) % shops.size()))
                .sendOrder(
                        order,
                        callback,
                        attemptCount + 1 == shops.size()
                                ? callback
                                : _ -> sendOrder(order, callback, attemptCount + 1));
    }

    /** Resubscribes to the pool counts of a restarted instance. {@code instance} is its zero-based index. */
    public void reopenInstance(int instance) {
        loop.callOnLoop("open the shop on the restarted app", shops.get(instance)::subscribeToPoolCounts);
    }

    @Override
    public void submitRead(Consumer<ReadResult> callback) {
        shops.get(readCount++ % shops.size()).sendRead(callback);
    }

    @Override
    public PoolCounts getPoolCounts() {
        return shops.stream().map(RemoteShop::getPoolCounts).reduce(PoolCounts.IDLE, PoolCounts::plus);
    }

    @Override
    public Clock getClock() {
        return loop;
    }

    /** Requests a garbage collection on each instance. Only instances started by the run expose this endpoint. */
    public void collectGarbage() {
        callOnEachShop("run the app's garbage collector", RemoteShop::collectGarbage);
    }

    public void drainInstances() {
        callOnEachShop("drain the app's in-flight orders", RemoteShop::drainShop);
    }

    @Override
    public void close() {
        callOnEachShop("close the shop on the app", RemoteShop::removeShop);
    }

    private void callOnEachShop(String purpose, Function<RemoteShop, Future<?>> step) {
        loop.callOnLoop(purpose, () -> Future.join(shops.stream().map(step).toList()));
    }
}
