package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Percentage;
import io.lockbench.domain.Validatable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The products, numbered from 1, and the distribution of orders over them.
 *
 * @param initial the initial units of each product
 * @param quantity the units in each order
 * @param skew the exponent of the Zipf distribution
 * @param hot the share of orders for product 1; if set, {@code keys} distributes the rest over the other products
 * @param declined the share of orders whose payment is declined at the end of their hold
 */
public record StockSettings(
        @JsonProperty("products") int products,
        @JsonProperty("initial") long initial,
        @JsonProperty("quantity") int quantity,
        @JsonProperty("keys") Keys keys,
        @JsonProperty("skew") double skew,
        @JsonProperty("hot") @Percentage @Nullable Double hot,
        @JsonProperty("declined") @Percentage @Nullable Double declined)
        implements Validatable {
    /** The product that the probe reads. No order accesses it. */
    public static final int PROBED_PRODUCT = 0;

    /** The distribution of orders over the products. */
    public enum Keys {
        @JsonProperty("uniform")
        UNIFORM,
        @JsonProperty("zipf")
        ZIPF
    }

    public StockSettings(int products, long initial, int quantity, Keys keys, double skew) {
        this(products, initial, quantity, keys, skew, null, null);
    }

    /** Returns the share of orders for product 1, or for product 2 if {@code hot} is so low that it receives more. */
    public double getBusiestProductShare() {
        return hot == null ? getFirstKeyShare(products) : Math.max(hot, (1 - hot) * getFirstKeyShare(products - 1));
    }

    private double getFirstKeyShare(int keyCount) {
        return switch (keys) {
            case UNIFORM -> 1.0 / keyCount;
            case ZIPF ->
                1
                        / IntStream.rangeClosed(1, keyCount)
                                .mapToDouble(rank -> Math.pow(rank, -skew))
                                .sum();
        };
    }

    /** Returns whether the hold is a payment, which is the case if {@code declined} is set, even to 0. */
    public boolean hasPayment() {
        return declined != null;
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("products", products, 1, 1_000_000);
        InvalidSettingException.checkRange("initial", initial, 0, 1e12);
        InvalidSettingException.checkRange("quantity", quantity, 1, 1_000_000);
        InvalidSettingException.checkRange("skew", skew, 0.01, 10);
        checkShare("hot", hot);
        checkShare("declined", declined);
        InvalidSettingException.rejectIf(
                hot != null && products == 1,
                "hot",
                "needs stock.products of at least 2, because a single product receives every order");
    }

    private static void checkShare(String key, @Nullable Double share) {
        if (share != null && !(share >= 0 && share <= 1)) {
            throw new InvalidSettingException(
                    key, "must be from 0% to 100% (or from 0 to 1), but is " + Formats.formatExact(share));
        }
    }
}
