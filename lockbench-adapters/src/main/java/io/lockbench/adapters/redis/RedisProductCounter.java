package io.lockbench.adapters.redis;

import io.lettuce.core.RedisException;
import io.lettuce.core.api.sync.RedisCommands;
import io.lockbench.domain.workload.stock.strategy.ProductCounterPort;
import java.util.List;

/** A hash with a field per product. */
record RedisProductCounter(RedisCommands<String, String> redis, String key) implements ProductCounterPort {
    @Override
    public long addAndGet(int product, long amount) {
        try {
            return redis.hincrby(key, String.valueOf(product), amount);
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
    }

    @Override
    public List<Integer> listProducts() {
        try {
            return redis.hkeys(key).stream().map(Integer::valueOf).toList();
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
    }
}
