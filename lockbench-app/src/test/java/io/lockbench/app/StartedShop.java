package io.lockbench.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockbench.adapters.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A service for {@code service.command}. Its only lock is local to the process, and it opens a connection per request. */
public final class StartedShop {
    private static final AtomicInteger MEMORY_STOCK = new AtomicInteger(10);
    private static final Object LOCK = new Object();

    /** Stays open, so that its session keeps the named lock. */
    private static @Nullable Connection leaderConnection;

    private StartedShop() {}

    /** Returns the value of {@code service.command}, in YAML. */
    public static String formatCommand() {
        return Json.MAPPER.writeValueAsString(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                StartedShop.class.getName(),
                "${port}"));
    }

    public static void main(String[] arguments) throws IOException {
        System.out.println("database: " + System.getenv("DB_URL"));
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])), 100);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", StartedShop::handleRequest);
        server.start();
    }

    private static void handleRequest(HttpExchange exchange) throws IOException {
        int status = 200;
        String body = "ok";
        try {
            switch (exchange.getRequestURI().getPath()) {
                case "/orders" -> placeOrder();
                case "/leader" -> status = acquireLeaderLock() ? 200 : 503;
                case "/memory/orders" ->
                    status = MEMORY_STOCK.getAndUpdate(stock -> Math.max(0, stock - 1)) > 0 ? 200 : 409;
                case "/memory/stock" -> body = MEMORY_STOCK.toString();
                case "/login" -> {
                    body = "token-of-" + ProcessHandle.current().pid();
                    System.out.println("issued " + body);
                }
                case "/crash" -> {
                    System.out.println("crashing");
                    Runtime.getRuntime().halt(9);
                }
                default -> {}
            }
        } catch (SQLException e) {
            status = 500;
        }
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private static synchronized boolean acquireLeaderLock() throws SQLException {
        if (leaderConnection == null) {
            leaderConnection = DriverManager.getConnection(System.getenv("DB_URL"));
        }
        try (Statement statement = leaderConnection.createStatement();
                ResultSet row = statement.executeQuery("SELECT GET_LOCK('leader', 0)")) {
            return row.next() && row.getBoolean(1);
        }
    }

    private static void placeOrder() throws SQLException {
        synchronized (LOCK) {
            try (Connection connection = DriverManager.getConnection(System.getenv("DB_URL"));
                    Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                ResultSet row = statement.executeQuery("SELECT stock FROM products");
                row.next();
                statement.executeUpdate("UPDATE products SET stock = " + (row.getInt(1) - 1));
                statement.executeUpdate(
                        "INSERT INTO orders VALUES (" + ProcessHandle.current().pid() + ")");
                connection.commit();
            }
        }
    }
}
