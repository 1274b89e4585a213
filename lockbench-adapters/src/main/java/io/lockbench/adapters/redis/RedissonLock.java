package io.lockbench.adapters.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.LockPort;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisException;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Redisson's lock. Each shop has its own client, because the watchdog timeout is a client setting. */
public final class RedissonLock implements LockPort, AutoCloseable {
    private static final long WATCHDOG_LEASE = -1;

    private final RedissonClient client;
    private final ShopKeys keys;
    private final ActiveLocks activeLocks;
    private final LockSettings settings;

    RedissonLock(ServerUrl url, ShopKeys keys, ActiveLocks activeLocks, LockSettings settings) {
        Config config = new Config()
                .setCodec(StringCodec.INSTANCE)
                .setNettyThreads(2)
                .setThreads(2)
                .setLockWatchdogTimeout(settings.lease().toMillis());
        if (!url.password().isEmpty()) {
            config.setPassword(url.password()).setUsername(url.user().isEmpty() ? null : url.user());
        }
        config.useSingleServer()
                .setAddress(url.scheme() + "://" + url)
                .setDatabase(RedisServer.getDatabaseIndex(url))
                .setTimeout((int) RedisServer.TIMEOUT.toMillis())
                // By default only 250 locks can have waiters; further waits fail as if they had timed out.
                .setSubscriptionsPerConnection(10_000);
        // Redisson.create ignores interrupts, so it runs on another thread. Its connect timeout bounds it.
        CompletableFuture<RedissonClient> creation =
                CompletableFuture.supplyAsync(() -> Redisson.create(config), Thread::startVirtualThread);
        try {
            this.client = Waits.waitFor(creation);
        } catch (CancellationException e) {
            var _ = creation.thenCompose(RedissonLock::shutDownClient);
            throw e;
        } catch (RedisException e) {
            throw new EnvironmentException("Redisson cannot connect to Redis at " + url, e);
        }
        this.keys = keys;
        this.activeLocks = activeLocks;
        this.settings = settings;
    }

    @Override
    public HeldLock acquireLock(OrderContext context) {
        String name = keys.getLockKey(context.getOrder().product());
        RLock lock = settings.fair() ? client.getFairLock(name) : client.getLock(name);
        long waitMillis = Math.ceilDiv(settings.getWaitNanos(context), 1_000_000);
        Runnable unregister = activeLocks.registerLock(keys, context.getOrder().product());
        boolean acquired;
        try {
            acquired = lock.tryLock(
                    waitMillis,
                    settings.watchdog() ? WATCHDOG_LEASE : settings.lease().toMillis(),
                    MILLISECONDS);
        } catch (InterruptedException e) {
            throw AttemptFailedException.createInterrupted();
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
        if (!acquired) {
            unregister.run();
            throw settings.createLockFailure();
        }
        return () -> releaseLock(lock, unregister);
    }

    private static void releaseLock(RLock lock, Runnable unregister) {
        try {
            lock.unlock();
            unregister.run();
        } catch (IllegalMonitorStateException | RedisException e) {
            // The lease has expired, or will expire.
        }
    }

    @Override
    public void close() {
        RedisServer.waitForShutdown(shutDownClient(client));
    }

    private static CompletableFuture<Void> shutDownClient(RedissonClient client) {
        return CompletableFuture.runAsync(
                () -> client.shutdown(0, RedisServer.TIMEOUT.toMillis(), MILLISECONDS), Thread::startVirtualThread);
    }
}
