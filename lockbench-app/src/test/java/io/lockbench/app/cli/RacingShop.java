package io.lockbench.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockbench.domain.Durations;
import io.lockbench.domain.Waits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RBucket;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** A service that reads a stock and then writes it. The path selects what protects the two statements. */
public final class RacingShop {
    private final Lock processLock = new ReentrantLock();
    private final AtomicInteger requestCount = new AtomicInteger();
    private final @Nullable RedissonClient redisson;

    private RacingShop(@Nullable String redisUrl) {
        if (redisUrl == null) {
            this.redisson = null;
        } else {
            Config config = new Config();
            config.useSingleServer().setAddress(redisUrl);
            this.redisson = Redisson.create(config);
        }
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        String expectedStock = System.getenv("EXPECTED_INITIAL_STOCK");
        if (expectedStock != null) {
            checkStock(Integer.parseInt(expectedStock));
        }
        RacingShop shop = new RacingShop(System.getenv("REDIS_URL"));
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])),
                10,
                "/",
                shop::handleRequest);
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    private static void checkStock(int expectedStock) throws SQLException {
        try (Connection connection = DriverManager.getConnection(System.getenv("DB_URL"));
                PreparedStatement select = connection.prepareStatement("SELECT stock FROM products");
                ResultSet rows = select.executeQuery()) {
            if (!rows.next() || rows.getInt(1) != expectedStock) {
                throw new IllegalStateException("the stock at startup is not " + expectedStock);
            }
        }
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/unlocked" -> decrementStock("");
                case "/row-lock" -> decrementStock(" FOR UPDATE");
                case "/process-lock" -> decrementWithLock(processLock);
                case "/redisson" -> decrementWithLock(requireNonNull(redisson).getLock("stock"));
                case "/spin-lock" -> {
                    RBucket<String> lock = requireNonNull(redisson).getBucket("lock", StringCodec.INSTANCE);
                    while (!lock.setIfAbsent("held", Duration.ofSeconds(5))) {
                        Waits.sleep(Durations.MILLISECOND);
                    }
                    decrementStock("");
                    lock.delete();
                }
                case "/counter" -> incrementCounter();
                case "/atomic-counter" -> {
                    RAtomicLong counter = requireNonNull(redisson).getAtomicLong("count");
                    counter.incrementAndGet();
                    counter.expire(Duration.ofMinutes(1));
                }
                case "/unstable" -> decrementStock(requestCount.incrementAndGet() % 2 == 0 ? "" : " FOR UPDATE");
                default -> {}
            }
            exchange.sendResponseHeaders(200, -1);
            if (exchange.getRequestURI().getPath().equals("/after-response")) {
                exchange.close();
                Waits.sleep(Duration.ofMillis(100));
                decrementStock("");
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private void incrementCounter() {
        RBucket<String> counter = requireNonNull(redisson).getBucket("count", StringCodec.INSTANCE);
        counter.set(
                String.valueOf(Integer.parseInt(requireNonNullElse(counter.get(), "0")) + 1), Duration.ofMinutes(1));
    }

    private static void decrementWithLock(Lock lock) throws SQLException {
        lock.lock();
        try {
            decrementStock("");
        } finally {
            try {
                lock.unlock();
            } catch (IllegalMonitorStateException _) {
                // The lease has expired, and the order is already committed.
            }
        }
    }

    private static void decrementStock(String lockClause) throws SQLException {
        try (Connection connection = DriverManager.getConnection(System.getenv("DB_URL"));
                PreparedStatement select = connection.prepareStatement("SELECT stock FROM products" + lockClause);
                PreparedStatement update = connection.prepareStatement("UPDATE products SET stock = ?")) {
            connection.setAutoCommit(false);
            try (ResultSet rows = select.executeQuery()) {
                rows.next();
                update.setInt(1, rows.getInt(1) - 1);
            }
            update.executeUpdate();
            connection.commit();
        }
    }
}
