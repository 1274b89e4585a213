package io.lockbench.app.bootstrap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.app.TestServers;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A service with one connection. The first segment of a path selects whether it leaks a named lock or a transaction. */
final class LeakingService implements AutoCloseable {
    /** Sessions of other tests, in the shared database, would count as this service's. */
    private static final String DATABASE_NAME = "leaking_service";

    private final DatabaseEngine engine;
    private final SingleConnectionDataSource dataSource;
    private final ServerUrl serverUrl;
    private final HttpServer server;

    LeakingService(DatabaseEngine engine) throws IOException, SQLException {
        this.engine = engine;
        TestServers.getSql(engine).execute("CREATE DATABASE " + DATABASE_NAME);
        this.serverUrl = TestServers.SERVERS.getDatabase(engine).url();
        this.dataSource = new SingleConnectionDataSource(
                "jdbc:%s://%s/%s?allowPublicKeyRetrieval=true".formatted(engine.getKey(), serverUrl, DATABASE_NAME),
                serverUrl.user(),
                serverUrl.password(),
                true);
        dataSource.initConnection();
        this.server = HttpServer.create(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 10, "/", this::placeOrder);
        server.start();
    }

    String getUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String getDatabaseUrl() {
        return "%s://%s:%s@%s/%s?%s"
                .formatted(
                        engine.getKey(),
                        serverUrl.user(),
                        serverUrl.password(),
                        serverUrl,
                        DATABASE_NAME,
                        engine == DatabaseEngine.MYSQL ? "allowPublicKeyRetrieval=true" : "sslmode=disable");
    }

    private void placeOrder(HttpExchange exchange) throws IOException {
        boolean isMySql = engine == DatabaseEngine.MYSQL;
        String lock = isMySql ? "SELECT GET_LOCK('order', 1)" : "SELECT pg_advisory_lock(1)";
        List<String> statements = switch (exchange.getRequestURI().getPath().split("/", -1)[1]) {
            case "leak-lock" -> List.of(lock);
            case "release-lock" ->
                List.of(lock, isMySql ? "SELECT RELEASE_ALL_LOCKS()" : "SELECT pg_advisory_unlock_all()");
            case "leak-transaction" -> List.of("BEGIN", "SELECT 1");
            default -> List.of("BEGIN", "SELECT 1", "ROLLBACK");
        };
        try (exchange) {
            statements.forEach(new JdbcTemplate(dataSource)::execute);
            exchange.sendResponseHeaders(201, -1);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        dataSource.destroy();
        TestServers.getSql(engine)
                .execute("DROP DATABASE " + DATABASE_NAME + (engine == DatabaseEngine.MYSQL ? "" : " (FORCE)"));
    }
}
