package io.lockbench.domain;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A setting that failed validation. The caller that parsed the setting adds its source location. */
public final class InvalidSettingException extends InvalidInputException {
    private final String key;
    private final String problem;

    /** The message is {@code key} followed by {@code problem}, such as "must be at least 1". */
    public InvalidSettingException(String key, String problem) {
        super(key + " " + problem);
        this.key = key;
        this.problem = problem;
    }

    public String getKey() {
        return key;
    }

    public String getProblem() {
        return problem;
    }

    public static void rejectIf(boolean invalid, String key, String problem) {
        if (invalid) {
            throw new InvalidSettingException(key, problem);
        }
    }

    public static void checkRange(String key, @Nullable Number value, double min, double max) {
        if (value != null && !(value.doubleValue() >= min && value.doubleValue() <= max)) {
            throw createOutOfRangeException(
                    key, Formats.formatExact(min), Formats.formatExact(max), Formats.formatExact(value.doubleValue()));
        }
    }

    public static void checkRange(String key, @Nullable Duration value, Duration min, Duration max) {
        if (value != null && (value.compareTo(min) < 0 || value.compareTo(max) > 0)) {
            throw createOutOfRangeException(key, Durations.format(min), Durations.format(max), Durations.format(value));
        }
    }

    private static InvalidSettingException createOutOfRangeException(String key, String min, String max, String value) {
        return new InvalidSettingException(key, "must be from %s to %s, but is %s".formatted(min, max, value));
    }
}
