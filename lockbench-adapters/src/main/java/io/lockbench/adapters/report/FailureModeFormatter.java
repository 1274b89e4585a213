package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.fault.FailureMode;
import java.util.List;

/** Formats the failure modes that a strategy declares. */
public final class FailureModeFormatter {
    private FailureModeFormatter() {}

    /** Returns a clause such as "can lose data after a pause or a crash". */
    public static String formatDataLoss(List<FailureMode> modes) {
        return "can lose data after "
                + modes.stream().map(FailureModeFormatter::formatFailureMode).collect(joining(" or "));
    }

    private static String formatFailureMode(FailureMode mode) {
        return switch (mode) {
            case STALL -> "a pause";
            case CRASH -> "a crash";
            case LOST_REDIS_DATA -> "a Redis failover";
            case LOST_CONNECTION -> "a lost connection";
        };
    }
}
