package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.LongSummaryStatistics;

/**
 * The distribution of completed orders over the writers of a closed loop.
 *
 * @param index Jain's index: 1 if all writers completed equally many orders, 1/n if one of n completed all
 * @param minCount the minimum number of orders that a writer completed
 */
public record Fairness(
        @JsonProperty("index") double index,
        @JsonProperty("fewest") long minCount,
        @JsonProperty("most") long maxCount) {
    public static Fairness of(long... completedCounts) {
        LongSummaryStatistics statistics = Arrays.stream(completedCounts).summaryStatistics();
        double sumOfSquares = Arrays.stream(completedCounts)
                .mapToDouble(count -> (double) count * count)
                .sum();
        double index = sumOfSquares == 0
                ? 1
                : Math.pow((double) statistics.getSum(), 2) / (completedCounts.length * sumOfSquares);
        return new Fairness(index, statistics.getMin(), statistics.getMax());
    }
}
