package com.example.shop;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.stereotype.Component;

/** Locks that expire after {@code shop.lock-lease}, even if the holder is still running. */
@Component
@ConditionalOnProperty("spring.data.redis.url")
public class RedisLocks {
    private static final Logger LOGGER = LoggerFactory.getLogger(RedisLocks.class);
    private static final Duration ACQUIRE_TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_BACKOFF_MILLIS = 80;
    private static final RedisScript<Long> DELETE_IF_OWNER = RedisScript.of(
            "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0", Long.class);

    private final StringRedisTemplate redis;
    private final ShopProperties properties;

    RedisLocks(StringRedisTemplate redis, ShopProperties properties) {
        this.redis = redis;
        this.properties = properties;
    }

    public <T> T runWithLock(String key, Supplier<T> action) {
        String owner = UUID.randomUUID().toString();
        acquireLock(key, owner);
        try {
            return action.get();
        } finally {
            releaseLock(key, owner);
        }
    }

    private void acquireLock(String key, String owner) {
        long startNanos = System.nanoTime();
        int backoffMillis = 5;
        while (!Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(key, owner, properties.lockLease()))) {
            if (System.nanoTime() - startNanos > ACQUIRE_TIMEOUT.toNanos()) {
                throw new CannotAcquireLockException(
                        "The lock %s was not acquired within %s".formatted(key, ACQUIRE_TIMEOUT));
            }
            Delays.sleepFor(Duration.ofMillis(ThreadLocalRandom.current().nextInt(1, backoffMillis)));
            backoffMillis = Math.min(2 * backoffMillis, MAX_BACKOFF_MILLIS);
        }
    }

    private void releaseLock(String key, String owner) {
        try {
            redis.execute(DELETE_IF_OWNER, List.of(key), owner);
        } catch (DataAccessException e) {
            // The action may have committed, so this must not fail the request.
            LOGGER.warn("The lock {} was not released, and will expire", key, e);
        }
    }
}
