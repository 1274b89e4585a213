package io.lockbench.domain.load;

import java.time.Duration;
import java.util.List;

/** The load model of a storm, which determines when each order starts. */
public sealed interface LoadSpec {
    /** All orders start simultaneously. */
    record Burst(int orderCount) implements LoadSpec {}

    /** Each writer sends its next order after the response to its previous order. */
    sealed interface ClosedLoop extends LoadSpec {
        int writerCount();
    }

    /** A closed loop that ends after {@code orderCount} orders. */
    record CountedLoop(int writerCount, long orderCount) implements ClosedLoop {}

    /** A closed loop that ends after {@code duration}. */
    record TimedLoop(int writerCount, Duration duration) implements ClosedLoop {}

    /** Orders arrive on a schedule that is independent of the target's response times. */
    record OpenLoop(List<Stage> stages, StormSettings.Spacing spacing) implements LoadSpec {}
}
