package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.PoolSettings;
import java.sql.Connection;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The connection pool for orders, and an optional separate pool for reads. */
final class SharedPools implements AutoCloseable {
    private final SqlDialect dialect;
    private final ConnectionPool pool;
    private final @Nullable ConnectionPool readPool;
    private final StatementWatchdog watchdog;

    SharedPools(SqlDialect dialect, PoolSettings settings, Supplier<HikariConfig> config) {
        this.dialect = dialect;
        this.pool = new ConnectionPool(dialect, config.get(), settings.size(), settings.timeout());
        try {
            this.readPool = settings.reads() == 0
                    ? null
                    : new ConnectionPool(dialect, config.get(), settings.reads(), settings.timeout());
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
        this.watchdog = new StatementWatchdog();
    }

    PooledConnection borrowConnection(OrderContext context) {
        Connection connection = context.measurePhase(
                OrderContext.Phase.CONNECTION, () -> pool.getConnection(context.getRemainingNanos()));
        return new PooledConnection(
                dialect, connection, watchdog.startWatch(context.getOrder().deadlineNanos()));
    }

    /** Borrows a connection with no deadline. */
    PooledConnection borrowConnection() {
        return new PooledConnection(dialect, pool.getConnection(Long.MAX_VALUE));
    }

    ReadResult runRead(ToLongFunction<PooledConnection> query) {
        long startNanos = System.nanoTime();
        long waitedNanos = -1;
        try (PooledConnection connection =
                new PooledConnection(dialect, requireNonNullElse(readPool, pool).getConnection(Long.MAX_VALUE))) {
            waitedNanos = System.nanoTime() - startNanos;
            return new ReadResult(query.applyAsLong(connection), waitedNanos, System.nanoTime() - startNanos, null);
        } catch (AttemptFailedException failure) {
            long totalNanos = System.nanoTime() - startNanos;
            return new ReadResult(0, waitedNanos < 0 ? totalNanos : waitedNanos, totalNanos, failure.getDescription());
        }
    }

    /** Returns the connection counts of the order pool. */
    PoolCounts getCounts() {
        return pool.getCounts();
    }

    @Override
    public void close() {
        watchdog.close();
        pool.close();
        if (readPool != null) {
            readPool.close();
        }
    }
}
