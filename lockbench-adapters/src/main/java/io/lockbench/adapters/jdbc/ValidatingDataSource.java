package io.lockbench.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A pool that validates every connection that it returns. HikariCP does not validate one that was used in the last
 * 500 ms, and a fault can restart a server in less.
 */
final class ValidatingDataSource extends HikariDataSource {
    private static final int VALIDATION_TIMEOUT_SECONDS = 5;

    ValidatingDataSource(HikariConfig config) {
        super(config);
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        // Bounded, so that a server that ends every new session fails the caller's statement.
        for (int evictedCount = 0;
                evictedCount < getMaximumPoolSize() && !connection.isValid(VALIDATION_TIMEOUT_SECONDS);
                evictedCount++) {
            evictConnection(connection);
            connection = super.getConnection();
        }
        return connection;
    }
}
