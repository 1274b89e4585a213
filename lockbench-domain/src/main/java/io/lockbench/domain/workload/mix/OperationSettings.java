package io.lockbench.domain.workload.mix;

import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.IntegerRange;
import org.jspecify.annotations.Nullable;

/** The settings that SQL and HTTP operations share. */
public interface OperationSettings extends Validatable {
    /** The name of the one operation that {@code transaction.steps} or {@code service.write} defines. */
    String DEFAULT_NAME = "order";

    int MAX_STEP_COUNT = 100;

    /** Returns the relative frequency, or null for 1. */
    @Nullable
    Double weight();

    /** Returns the time in the storm at which the operation runs once, or null if it is selected by weight. */
    @Nullable
    Duration at();

    Origin origin();

    /** Returns a short label for each step that a {@code StepTrace} times. */
    List<String> listStepLabels();

    /** Returns the indexes of the steps during which an overlap is evidence of a race, or null for all. */
    default @Nullable IntegerRange findRaceSteps() {
        return null;
    }

    static void checkSettings(OperationSettings operation, int stepCount) {
        InvalidSettingException.rejectIf(
                stepCount == 0 || stepCount > MAX_STEP_COUNT,
                "steps",
                "must have from 1 to %s steps".formatted(MAX_STEP_COUNT));
        InvalidSettingException.checkRange("weight", operation.weight(), 0, 1e9);
        InvalidSettingException.checkRange("at", operation.at(), Duration.ZERO, Durations.HOUR);
        InvalidSettingException.rejectIf(
                operation.at() != null && operation.weight() != null,
                "at",
                "runs the operation once, so it cannot be combined with weight");
    }
}
