package io.lockbench.adapters.redis;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.stock.strategy.LockNodePort;
import io.lockbench.domain.workload.stock.strategy.LockPort;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** A lock key with a TTL. Release compares the token, because after expiry another attempt may own the key. */
record RedisLock(StatefulRedisConnection<String, String> redis, ShopKeys keys, ActiveLocks activeLocks, Duration lease)
        implements LockPort, LockNodePort {
    private static final Script RELEASE = new Script("""
            if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
            return redis.call('DEL', KEYS[1])
            """, ScriptOutputType.INTEGER);

    @Override
    public HeldLock acquireLock(OrderContext context) {
        String key = keys.getLockKey(context.getOrder().product());
        String token = createToken(context.getOrder());
        Runnable unregister = activeLocks.registerLock(keys, context.getOrder().product());
        try {
            if (redis.sync().set(key, token, SetArgs.Builder.nx().px(lease)) == null) {
                unregister.run();
                throw new AttemptFailedException(Reason.LOCK_BUSY);
            }
        } catch (RedisException e) {
            // After a timeout or an interrupt, the server may still execute the SET.
            var _ = sendUnlock(key, token, unregister);
            throw RedisServer.toAttemptFailure(e);
        }
        return () -> {
            try {
                RELEASE.executeScript(redis, new String[] {key}, token);
                unregister.run();
            } catch (AttemptFailedException e) {
                // An interrupt prevents recovery from NOSCRIPT. If this unlock also fails, the lease expires.
                var _ = sendUnlock(key, token, unregister);
            }
        };
    }

    @Override
    public Request requestLock(Order order) {
        String key = keys.getLockKey(order.product());
        String token = createToken(order);
        Runnable unregister = activeLocks.registerLock(keys, order.product());
        CompletableFuture<Boolean> reply = redis.async()
                .set(key, token, SetArgs.Builder.nx().px(lease))
                .toCompletableFuture()
                .thenApply(status -> {
                    if (status == null) {
                        unregister.run();
                    }
                    return status != null;
                });
        return new Request(reply, () -> sendUnlock(key, token, unregister));
    }

    private CompletableFuture<?> sendUnlock(String key, String token, Runnable unregister) {
        return RELEASE.sendAsync(redis, new String[] {key}, token).thenRun(unregister);
    }

    private static String createToken(Order order) {
        return order.id() + ":" + ThreadLocalRandom.current().nextLong();
    }
}
