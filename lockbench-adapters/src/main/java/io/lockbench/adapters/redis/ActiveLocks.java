package io.lockbench.adapters.redis;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Tracks which products may have a lock key on one server, so that removing a shop with a million products does not
 * send a million keys. Products up to {@link #MAX_UNTRACKED_PRODUCT} are always included, because a killed process may
 * have locked them. Any other is included from the lock request until the release is acknowledged.
 */
final class ActiveLocks {
    private static final int MAX_UNTRACKED_PRODUCT = 10_000;

    private record Lock(ShopKeys shop, int product) {}

    private final Map<Object, Lock> locks = new ConcurrentHashMap<>();

    /** Returns an idempotent action that ends the registration. */
    Runnable registerLock(ShopKeys shop, int product) {
        if (product <= MAX_UNTRACKED_PRODUCT) {
            return () -> {};
        }
        Object handle = new Object();
        locks.put(handle, new Lock(shop, product));
        return () -> locks.remove(handle);
    }

    /** Ends the shop's registrations, and returns the products whose lock keys are to be removed. */
    IntStream removeShop(ShopKeys shop, int productCount) {
        List<Lock> registered =
                locks.values().stream().filter(lock -> lock.shop().equals(shop)).toList();
        locks.values().removeIf(lock -> lock.shop().equals(shop));
        return IntStream.concat(
                IntStream.rangeClosed(1, Math.min(productCount, MAX_UNTRACKED_PRODUCT)),
                registered.stream().mapToInt(Lock::product).distinct());
    }
}
