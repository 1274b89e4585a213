package io.lockbench.domain.workload.order;

import io.lockbench.domain.operation.Invocation;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A request for {@code quantity} units of one product.
 *
 * @param id unique in its shop, so that no order can be stored twice
 * @param deadlineNanos the {@code System.nanoTime} after which the shop starts no further attempt
 * @param firstHoldNanos the duration of the first hold, or 0 for the shop's configured duration
 * @param seed with {@code id}, determines the parameters, the sampled hold and whether the payment is declined
 */
public record Order(
        long id, int product, int quantity, long deadlineNanos, long firstHoldNanos, long seed, int operationIndex)
        implements Invocation {
    public Order(long id, int product, int quantity, long deadlineNanos) {
        this(id, product, quantity, deadlineNanos, 0, 0);
    }

    public Order(long id, int product, int quantity, long deadlineNanos, long firstHoldNanos, long seed) {
        this(id, product, quantity, deadlineNanos, firstHoldNanos, seed, 0);
    }

    @Override
    public int getLockKey() {
        return product;
    }

    public Order withFirstHold(Duration hold) {
        return new Order(id, product, quantity, deadlineNanos, hold.toNanos(), seed, operationIndex);
    }

    /** Returns a generator whose sequence depends only on {@code seed} and {@code id}, on any instance. */
    RandomGenerator createRandom() {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + id);
    }
}
