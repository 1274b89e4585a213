package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DatabaseServer;
import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.ServiceDatabase;
import io.lockbench.adapters.jdbc.mysql.MySqlDialect;
import io.lockbench.adapters.jdbc.postgresql.PostgreSqlDialect;
import java.util.Map;

/** Creates the clients of a database server, with its SQL dialect. */
public final class Databases {
    private Databases() {}

    public static ConnectionFactory createConnectionFactory(ServerUrl url) {
        return new ConnectionFactory(
                switch (url.getEngine()) {
                    case MYSQL -> new MySqlDialect();
                    case POSTGRESQL -> new PostgreSqlDialect();
                },
                url);
    }

    /** Returns the version and durability settings of the server at {@code url}. */
    public static Map<String, String> readSettings(ServerUrl url) {
        try (DatabaseServer server = new DatabaseServer(createConnectionFactory(url))) {
            return server.readSettings();
        }
    }

    /** The result masks the secrets of {@code requests} in its errors and rows. */
    static ServiceDatabase createServiceDatabase(ServerUrl url, ServiceRequests requests) {
        return new ServiceDatabase(createConnectionFactory(url), requests::maskSecrets);
    }

    public static Leftovers createLeftovers(ServerUrl url) {
        return createConnectionFactory(url).dialect().createLeftovers(url);
    }
}
