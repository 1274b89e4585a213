package io.lockbench.adapters.redis;

import io.lockbench.domain.workload.order.ShopId;
import java.util.List;
import java.util.stream.Stream;

/** The names of one shop's keys, so that they can be removed without a SCAN. */
record ShopKeys(String prefix) {
    static final String NAMESPACE = "lockbench:";

    ShopKeys(ShopId id) {
        this(NAMESPACE + id + ":");
    }

    /** Returns the keys in the order of the counter scripts' KEYS. */
    List<String> getCounterKeys() {
        return Stream.of("stock", "reservations", "unwritten", "version")
                .map(prefix::concat)
                .toList();
    }

    String getProductCounterKey() {
        return prefix + "tally";
    }

    String getLockKey(int product) {
        return prefix + "lock:" + product;
    }

    /** The wait queue of Redisson's fair lock. Unlike a lock key, these have no TTL. */
    List<String> getFairQueueKeys(int product) {
        String suffix = ":{" + getLockKey(product) + "}";
        return List.of("redisson_lock_queue" + suffix, "redisson_lock_timeout" + suffix);
    }
}
