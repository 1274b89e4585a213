package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockbench.adapters.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToIntFunction;

/** A stub shop service on loopback. Every {@code Behavior} except {@code CORRECT} simulates a defect or an unusual API. */
final class TestService implements AutoCloseable {
    enum Behavior {
        CORRECT,
        LOSES_UPDATES,
        OVERSELLS,
        DROPS_FIRST_ORDER,
        EXHAUSTS_POOL,
        FAILS_AFTER_COMMIT,
        UPDATES_STOCK_ASYNCHRONOUSLY,
        ALWAYS_RETURNS_200,
        REJECTS_ALL_ORDERS
    }

    static final int INITIAL_STOCK = 20;

    final List<Long> receivedOrderIds = new CopyOnWriteArrayList<>();
    final List<String> authorizationHeaders = new CopyOnWriteArrayList<>();
    volatile Duration processingTime = Duration.ofMillis(2);
    /** Maps a request path to the error status code to return, or to 0 to handle the request normally. */
    volatile ToIntFunction<String> errorStatusByPath = _ -> 0;

    private final HttpServer server;
    private final Behavior behavior;
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final ReentrantLock rowLock = new ReentrantLock(true);
    private final Semaphore connectionPool;
    private final AtomicBoolean hasDroppedOrder = new AtomicBoolean();
    private final AtomicLong remainingStock = new AtomicLong(INITIAL_STOCK);
    private final Set<Long> storedOrderIds = ConcurrentHashMap.newKeySet();

    TestService(Behavior behavior) throws IOException {
        this(behavior, HttpServer.create());
    }

    TestService(Behavior behavior, HttpServer server) throws IOException {
        this.behavior = behavior;
        this.server = server;
        this.connectionPool = new Semaphore(behavior == Behavior.EXHAUSTS_POOL ? 2 : 1_000, true);
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1_000);
        server.setExecutor(executor);
        server.createContext("/", exchange -> {
            connectionPool.acquireUninterruptibly();
            try (exchange) {
                handleRequest(exchange);
            } finally {
                connectionPool.release();
            }
        });
        server.start();
    }

    int getPort() {
        return server.getAddress().getPort();
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String authorization = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        authorizationHeaders.add(authorization);
        int errorStatus = errorStatusByPath.applyAsInt(path);
        if (errorStatus != 0) {
            sendResponse(exchange, errorStatus, "{}");
        } else if (path.equals("/test/reset")) {
            remainingStock.set(INITIAL_STOCK);
            sendResponse(exchange, 200, "{}");
        } else if (path.startsWith("/products/")) {
            sendResponse(exchange, 200, "{\"remaining\": " + remainingStock + "}");
        } else if (path.startsWith("/counts/")) {
            boolean stored = storedOrderIds.contains(Long.parseLong(path.substring("/counts/".length())));
            sendResponse(exchange, 200, "{\"count\": " + (stored ? 1 : 0) + "}");
        } else if (path.startsWith("/orders/")) {
            sendResponse(
                    exchange,
                    storedOrderIds.contains(Long.parseLong(path.substring("/orders/".length()))) ? 200 : 404,
                    "{}");
        } else if (behavior == Behavior.REJECTS_ALL_ORDERS || !path.equals("/orders")) {
            sendResponse(exchange, 403, "{\"error\": \"not allowed with " + authorization + "\"}");
        } else {
            handleOrder(
                    exchange,
                    Json.MAPPER.readTree(exchange.getRequestBody()).path("id").asLong());
        }
    }

    private void handleOrder(HttpExchange exchange, long id) throws IOException {
        receivedOrderIds.add(id);
        boolean placed = tryDecrementStock();
        if (placed && !(behavior == Behavior.DROPS_FIRST_ORDER && !hasDroppedOrder.getAndSet(true))) {
            storedOrderIds.add(id);
        }
        if (behavior == Behavior.FAILS_AFTER_COMMIT && id % 3 == 0) {
            // Closing the exchange without a response drops the connection.
            return;
        }
        if (behavior == Behavior.ALWAYS_RETURNS_200) {
            sendResponse(exchange, 200, placed ? "{\"result\": \"OK\"}" : "{\"result\": \"NONE_LEFT\"}");
        } else {
            sendResponse(
                    exchange, behavior == Behavior.FAILS_AFTER_COMMIT && id % 3 == 1 ? 502 : placed ? 201 : 409, "{}");
        }
    }

    private boolean tryDecrementStock() {
        if (behavior == Behavior.UPDATES_STOCK_ASYNCHRONOUSLY) {
            CompletableFuture.delayedExecutor(300, MILLISECONDS).execute(remainingStock::decrementAndGet);
            return true;
        }
        ReentrantLock lock =
                behavior == Behavior.LOSES_UPDATES || behavior == Behavior.OVERSELLS ? new ReentrantLock() : rowLock;
        lock.lock();
        try {
            long observedStock = remainingStock.get();
            if (observedStock < 1) {
                return false;
            }
            LockSupport.parkNanos(processingTime.toNanos());
            remainingStock.updateAndGet(
                    currentStock -> behavior == Behavior.OVERSELLS ? currentStock - 1 : observedStock - 1);
            return true;
        } finally {
            lock.unlock();
        }
    }

    private static void sendResponse(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }
}
