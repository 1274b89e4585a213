package io.lockbench.app.bootstrap;

import static java.util.stream.Collectors.groupingBy;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockAuditor;
import io.lockbench.domain.workload.stock.shop.Shop;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** A shop on the real servers, opened by one or more instances, with a history of its order results. */
final class TestShop implements AutoCloseable {
    final ShopId id;
    final List<Shop> instances;

    private final ShopDefinition definition;
    private final OrderHistory history;

    /** {@code yaml} is a flow mapping. */
    TestShop(DatabaseEngine engine, String yaml) {
        this("{database.engine: " + engine.getKey() + ", " + yaml.substring(1));
    }

    TestShop(String yaml) {
        Settings settings =
                TestServers.parseScenario(yaml).variants().getFirst().settings();
        this.definition = ((StockSpec) settings.workload()).shop();
        this.id = TestServers.SHOPS.createShop(definition);
        this.instances = Stream.generate(() -> TestServers.SHOPS.openShop(id, definition))
                .limit(settings.getInstanceCount())
                .toList();
        this.history = new OrderHistory(definition.stock());
    }

    JdbcTemplate getSql() {
        return TestServers.getSql(definition.database().engine());
    }

    String getTableName(String name) {
        return "lockbench_" + id + "_" + name;
    }

    private Order createOrder(long orderId, Duration deadline) {
        int product = 1 + (int) (orderId / 2 % definition.stock().products());
        return new Order(orderId, product, definition.stock().quantity(), System.nanoTime() + deadline.toNanos());
    }

    OrderResult sendOrder(long orderId, Duration deadline) {
        return sendOrder(createOrder(orderId, deadline));
    }

    private OrderResult sendOrder(Order order) {
        return instances.get((int) (order.id() % instances.size())).placeOrder(order);
    }

    /** Places the order and records its result for the audit. */
    OrderResult placeOrder(long orderId) {
        return placeOrder(createOrder(orderId, Durations.MINUTE));
    }

    private OrderResult placeOrder(Order order) {
        OrderResult result = sendOrder(order);
        synchronized (history) {
            history.recordCompletion(order, result);
        }
        return result;
    }

    CompletableFuture<OrderResult> placeOrderAsync(long orderId) {
        return CompletableFuture.supplyAsync(() -> placeOrder(orderId), Thread::startVirtualThread);
    }

    CompletableFuture<OrderResult> placeSlowOrderAsync(long orderId, Duration hold) {
        Order order = createOrder(orderId, Durations.MINUTE).withFirstHold(hold);
        return CompletableFuture.supplyAsync(() -> placeOrder(order), Thread::startVirtualThread);
    }

    /** Locks the row of product 1 on a separate connection. Closing the returned connection releases the lock. */
    Connection lockRow() throws SQLException {
        Connection connection = getSql().getDataSource().getConnection();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT * FROM " + getTableName("products") + " WHERE id = 1 FOR UPDATE");
        }
        return connection;
    }

    /** Places {@code orderCount} orders on {@code writerCount} threads. Returns the result counts by reason. */
    Map<Reason, Long> runStorm(int orderCount, int writerCount) {
        try (ExecutorService executor =
                Executors.newFixedThreadPool(writerCount, Thread.ofVirtual().factory())) {
            List<CompletableFuture<OrderResult>> results = LongStream.rangeClosed(1, orderCount)
                    .mapToObj(orderId -> CompletableFuture.supplyAsync(() -> placeOrder(orderId), executor))
                    .toList();
            return results.stream().collect(groupingBy(result -> result.join().reason(), Collectors.counting()));
        }
    }

    Audit runAudit() {
        instances.forEach(Shop::drainOrders);
        return TestServers.SHOPS.readFinalSnapshot(
                id, definition, snapshot -> StockAuditor.auditTrial(definition.stock(), history, snapshot));
    }

    long countStoredOrders() {
        return getSql().queryForObject("SELECT COUNT(*) FROM " + getTableName("orders"), Long.class);
    }

    @Override
    public void close() {
        instances.forEach(Shop::close);
        TestServers.SHOPS.removeShop(id, definition);
    }
}
