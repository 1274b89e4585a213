package io.lockbench.domain.operation;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The steps that one invocation ran, and the values that they captured. One thread uses it at a time. */
public final class StepTrace {
    public static final long NOT_RUN = -1;

    private final long[] stepNanos;
    private final @Nullable Object[] captures;
    private int lastStepIndex = -1;

    public StepTrace(int stepCount, int captureCount) {
        this.stepNanos = new long[stepCount];
        this.captures = new Object[captureCount];
        Arrays.fill(stepNanos, NOT_RUN);
    }

    /** Adds to the duration of a step, which a retry or a poll may repeat, and marks it as the step that decided the outcome. */
    public void recordStep(int stepIndex, long nanos) {
        stepNanos[stepIndex] = Math.max(0, stepNanos[stepIndex]) + nanos;
        lastStepIndex = stepIndex;
    }

    /** Returns the total duration of a step, or {@link #NOT_RUN}. */
    public long getStepNanos(int stepIndex) {
        return stepNanos[stepIndex];
    }

    /** Returns the total duration of the steps from {@code fromIndex}, inclusive, to {@code toIndex}, exclusive. */
    public long sumStepNanos(int fromIndex, int toIndex) {
        long totalNanos = 0;
        for (int index = fromIndex; index < toIndex; index++) {
            totalNanos += Math.max(0, stepNanos[index]);
        }
        return totalNanos;
    }

    /** Returns the index of the step that decided the outcome, or -1 if none started. */
    public int getLastStepIndex() {
        return lastStepIndex;
    }

    public void setCapture(int captureIndex, Object value) {
        captures[captureIndex] = value;
    }

    public @Nullable Object getCapture(int captureIndex) {
        return captures[captureIndex];
    }
}
