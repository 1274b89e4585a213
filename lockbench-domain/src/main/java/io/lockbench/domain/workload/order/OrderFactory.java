package io.lockbench.domain.workload.order;

import io.lockbench.domain.load.InvocationFactory;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.OperationMix;
import java.time.Duration;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;
import org.jspecify.annotations.Nullable;

/** Creates orders whose products follow {@code stock.hot} and {@code stock.keys}, and whose operations follow their weights. */
public final class OrderFactory implements InvocationFactory<Order, OrderResult> {
    private final IntSupplier productSampler;
    private final int quantity;
    private final long seed;
    private final OperationMix mix;
    private final double[] cumulativeWeights;
    private final long maxId;
    private final UniformRandomProvider random;

    public OrderFactory(StockSettings stock, TrialLoad load) {
        this(stock, OperationMix.NONE, load);
    }

    public OrderFactory(StockSettings stock, OperationMix mix, TrialLoad load) {
        mix.checkFeedSizes(mix.countRequests(load.storm()));
        this.random = load.createArgumentRandom();
        this.mix = mix;
        this.cumulativeWeights = mix.computeCumulativeWeights();
        this.maxId = mix.getMaxRequestId();
        this.productSampler = createProductSampler(stock, random);
        this.quantity = stock.quantity();
        this.seed = load.seed();
    }

    private static IntSupplier createProductSampler(StockSettings stock, UniformRandomProvider random) {
        if (stock.hot() == null) {
            return createKeySampler(stock, stock.products(), random);
        }
        double hotShare = stock.hot();
        IntSupplier otherProducts = createKeySampler(stock, stock.products() - 1, random);
        return () -> random.nextDouble() < hotShare ? 1 : 1 + otherProducts.getAsInt();
    }

    /** Samples from 1 to {@code keyCount}. */
    private static IntSupplier createKeySampler(StockSettings stock, int keyCount, UniformRandomProvider random) {
        return stock.keys() == StockSettings.Keys.ZIPF
                ? RejectionInversionZipfSampler.of(random, keyCount, stock.skew())::sample
                : () -> 1 + random.nextInt(keyCount);
    }

    @Override
    public Order createInvocation(long id, long deadlineNanos) {
        return createOrder(id, productSampler.getAsInt(), deadlineNanos, sampleOperationIndex());
    }

    private int sampleOperationIndex() {
        int index = 0;
        if (cumulativeWeights.length > 1) {
            double point = random.nextDouble() * cumulativeWeights[cumulativeWeights.length - 1];
            while (point >= cumulativeWeights[index]) {
                index++;
            }
        }
        return index;
    }

    @Override
    public List<OperationInfo> listOperations() {
        return mix.listOperations();
    }

    @Override
    public Order createTimedInvocation(int operationIndex, long id, long deadlineNanos) {
        return createOrder(id, 1, deadlineNanos, operationIndex);
    }

    private Order createOrder(long id, int product, long deadlineNanos, int operationIndex) {
        if (id > maxId) {
            mix.checkFeedSizes(id);
        }
        return new Order(id, product, quantity, deadlineNanos, /* firstHoldNanos= */ 0, seed, operationIndex);
    }

    @Override
    public OrderResult createNoResponse(Reason reason, @Nullable ErrorInfo error) {
        return OrderResult.of(reason, error);
    }

    @Override
    public Order withFirstHold(Order order, Duration duration) {
        return order.withFirstHold(duration);
    }
}
