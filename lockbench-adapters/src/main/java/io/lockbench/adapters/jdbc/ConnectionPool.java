package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.pool.HikariPool;
import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Reason;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A HikariCP pool that opens all its connections before measurement starts. */
final class ConnectionPool implements AutoCloseable {
    private static final Duration FILL_TIMEOUT = Duration.ofSeconds(10);

    private final SqlDialect dialect;
    private final HikariPool pool;
    private final Duration timeout;
    /** While the pool fills, this is the thread that opens its connections. */
    private volatile @Nullable Thread latestThread;

    ConnectionPool(SqlDialect dialect, HikariConfig config, int size, Duration timeout) {
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(size);
        config.setConnectionTimeout(timeout.toMillis());
        config.setThreadFactory(this::createThread);
        config.validate();
        this.dialect = dialect;
        this.timeout = timeout;
        try {
            this.pool = new HikariPool(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new EnvironmentException("cannot open a pool of connections to " + dialect.getName(), e);
        }
        try {
            waitUntilFull(size);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Thread createThread(Runnable task) {
        Thread thread = Thread.ofPlatform().daemon().name("connection-pool").unstarted(task);
        latestThread = thread;
        return thread;
    }

    /** By itself, HikariCP starts to fill after 100 ms, and sleeps 30 ms after each connection. An interrupt ends that sleep. */
    private void waitUntilFull(int size) {
        int connectionCount = 0;
        long lastProgressNanos = System.nanoTime();
        while (connectionCount < size) {
            pool.addBagItem(1);
            Waits.sleep(Durations.MILLISECOND);
            if (pool.getTotalConnections() > connectionCount) {
                connectionCount = pool.getTotalConnections();
                requireNonNull(latestThread).interrupt();
                lastProgressNanos = System.nanoTime();
            } else if (System.nanoTime() - lastProgressNanos > FILL_TIMEOUT.toNanos()) {
                throw new EnvironmentException(
                        "%s accepted only %s of the pool's %s connections. Lower pool.size, or raise the server's connection limit."
                                .formatted(dialect.getName(), connectionCount, size));
            }
        }
    }

    /** Waits for a connection for at most the smaller of {@code timeout} and {@code maxWaitNanos}. */
    Connection getConnection(long maxWaitNanos) {
        long maxWaitMillis = Math.max(0, Math.ceilDiv(maxWaitNanos, 1_000_000));
        boolean deadlineExpiresFirst = maxWaitMillis <= timeout.toMillis();
        try {
            return pool.getConnection(deadlineExpiresFirst ? maxWaitMillis : timeout.toMillis());
        } catch (SQLTransientConnectionException e) {
            // A cause means that the pool could not connect; without one, all connections were in use.
            throw e.getCause() != null
                    ? new AttemptFailedException(Reason.ERROR, dialect.describeError(e))
                    : new AttemptFailedException(deadlineExpiresFirst ? Reason.DEADLINE : Reason.POOL_TIMEOUT);
        } catch (SQLException e) {
            throw SqlErrors.toAttemptFailure(dialect, e);
        }
    }

    PoolCounts getCounts() {
        return new PoolCounts(pool.getActiveConnections(), pool.getThreadsAwaitingConnection());
    }

    @Override
    public void close() {
        Waits.runUninterruptibly(() -> {
            try {
                pool.shutdown();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
