package io.lockbench.domain.operation;

import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.IntegerRange;
import org.jspecify.annotations.Nullable;

/**
 * One kind of invocation in a storm.
 *
 * @param at the time in the storm at which it is sent once, or null if it is part of the storm's load
 * @param raceSteps the indexes of the steps during which an overlap counts, or null for the whole invocation
 */
public record OperationInfo(
        String name,
        List<String> stepLabels,
        @Nullable Duration at,
        RaceRole raceRole,
        @Nullable IntegerRange raceSteps) {}
