package io.lockbench.adapters.jdbc;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.Variables;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a service's stock from its own database, in a read-only session. */
public record StockQuery(ServiceDatabase database, String sql) {
    private static final int MAX_ATTEMPT_COUNT = 4;
    private static final Duration BACKOFF = Duration.ofMillis(200);

    /** Retries after any failure except a lock timeout, since the query changes nothing. */
    public Map<Integer, Long> readStock(int productCount) {
        for (int attempt = 1; ; attempt++) {
            try {
                return readLevels(productCount);
            } catch (EnvironmentException e) {
                if (e.getCause() instanceof AttemptFailedException failure
                        && failure.getReason() == Reason.LOCK_TIMEOUT) {
                    throw new EnvironmentException("service.stock.sql failed: " + database.describeLockTimeout(sql));
                }
                if (attempt == MAX_ATTEMPT_COUNT) {
                    throw e;
                }
                Waits.sleep(BACKOFF.multipliedBy(attempt));
            }
        }
    }

    private Map<Integer, Long> readLevels(int productCount) {
        ParameterizedStatement query = ParameterizedStatement.parse(
                sql, database.connections().dialect().getEngine());
        return database.connections().callOnNewConnection("run service.stock.sql", connection -> {
            database.setLockTimeout(connection);
            connection.executeStatement(connection.getDialect().getSyntax().formatSetSessionReadOnly());
            connection.getTransactionControl().begin();
            Map<Integer, Long> levels = new TreeMap<>();
            for (int product = 1; product <= productCount; product++) {
                try {
                    Variables variables = new Variables().setBuiltIn("product", product);
                    levels.put(product, toLevel(UserStatements.queryRows(connection, query, variables), product));
                } catch (SQLException e) {
                    if (connection.getDialect().isRowSecurityError(e)) {
                        throw SqlErrors.toInvalidInput(connection.getDialect(), "service.stock.sql", e);
                    }
                    throw SqlErrors.toUserSqlFailure(connection.getDialect(), e);
                }
            }
            return levels;
        });
    }

    private static long toLevel(List<Map<String, @Nullable Object>> rows, int product) {
        if (rows.size() == 1
                && rows.getFirst().size() == 1
                && rows.getFirst().values().iterator().next() instanceof Number level) {
            try {
                return new BigDecimal(level.toString()).longValueExact();
            } catch (ArithmeticException fractional) {
                // Rounding could hide a lost update, or report a false one.
            }
        }
        throw new AttemptFailedException(
                Reason.ERROR,
                ErrorInfo.of("it must return one whole number, in one row, but for product %s it returned %s"
                        .formatted(
                                product,
                                rows.size() == 1 ? "another value" : Formats.formatCount(rows.size(), "row"))));
    }
}
