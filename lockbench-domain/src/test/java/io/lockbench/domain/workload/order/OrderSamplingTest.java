package io.lockbench.domain.workload.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lockbench.domain.Durations;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the seeded choice of an order's product, hold and payment result. */
class OrderSamplingTest {
    private static final int ORDER_COUNT = 100_000;
    private static final StockSettings STOCK = new StockSettings(1, 1, 1, StockSettings.Keys.UNIFORM, 1, null, 0.03);

    private static List<Order> createOrders(StockSettings stock, long seed) {
        TrialLoad load = new TrialLoad(
                StormSettings.createClosedLoop(1, Durations.MINUTE, Durations.MINUTE),
                new ProbeSettings(0, Duration.ZERO, Durations.MINUTE),
                Duration.ZERO,
                seed);
        OrderFactory factory = new OrderFactory(stock, load);
        long deadlineNanos = System.nanoTime() + Durations.HOUR.toNanos();
        return LongStream.rangeClosed(1, ORDER_COUNT)
                .mapToObj(id -> factory.createInvocation(id, deadlineNanos))
                .toList();
    }

    private static List<Long> listRejectedIds(List<Order> orders) {
        OrderProcessor processor = new OrderProcessor(
                Hold.NONE,
                STOCK,
                new RetrySettings(Backoff.FIXED, Durations.MILLISECOND, Durations.MILLISECOND, null),
                new AdmissionSettings(null, 0));
        OrderAttempt attempt = context -> {
            context.runHold();
            return Reason.PLACED;
        };
        return orders.stream()
                .filter(order -> processor.placeOrder(order, attempt).reason() == Reason.REJECTED)
                .map(Order::id)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "UNIFORM, , 1, 0.25",
        "ZIPF, , 1, 0.48",
        "UNIFORM, 0.6, 1, 0.6",
        "ZIPF, 0.6, 1, 0.6",
        "ZIPF, 0.1, 2, 0.4909"
    })
    void busiestProductReceivesItsDeclaredShare(
            StockSettings.Keys keys, Double hot, int product, double expectedShare) {
        StockSettings stock = new StockSettings(4, 1, 1, keys, 1, hot, null);
        List<Integer> products =
                createOrders(stock, 1).stream().map(Order::product).toList();

        assertThat(stock.getBusiestProductShare()).isCloseTo(expectedShare, within(0.001));
        assertThat((double) products.stream().filter(id -> id == product).count() / ORDER_COUNT)
                .isCloseTo(expectedShare, within(0.01));
        assertThat(products.stream().distinct()).containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    @Test
    void declinedOrdersDependOnlyOnSeedAndId() {
        List<Long> rejectedIds = listRejectedIds(createOrders(STOCK, 1));

        assertThat(rejectedIds).hasSizeBetween(2_800, 3_200);
        assertThat(listRejectedIds(createOrders(STOCK, 1).reversed())).isEqualTo(rejectedIds);
        assertThat(listRejectedIds(createOrders(STOCK, 2))).isNotEqualTo(rejectedIds);
    }

    @Test
    void sampledHoldsHaveConfiguredPercentilesAndReportedMean() {
        Hold hold = new Hold(Duration.ofMillis(30), Duration.ofMillis(300));

        long[] nanos = createOrders(STOCK, 1).stream()
                .mapToLong(order -> hold.sampleDuration(order.createRandom()).toNanos())
                .sorted()
                .toArray();

        assertThat(nanos[ORDER_COUNT / 2]).isCloseTo(30_000_000, withinPercentage(2));
        assertThat(nanos[ORDER_COUNT * 99 / 100]).isCloseTo(300_000_000, withinPercentage(5));
        assertThat(Arrays.stream(nanos).sum() / ORDER_COUNT)
                .isCloseTo(hold.getMean().toNanos(), withinPercentage(2));
        assertThat(nanos[ORDER_COUNT - 1]).isLessThanOrEqualTo(hold.getMax().toNanos());
    }
}
