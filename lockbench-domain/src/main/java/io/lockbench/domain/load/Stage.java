package io.lockbench.domain.load;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A stage of an open loop: a constant {@code rate} per second, or a linear ramp from {@code rate} to {@code to}. */
public record Stage(
        @JsonProperty("duration") Duration duration,
        @JsonProperty("rate") double rate,
        @JsonProperty("to") @Nullable Double to)
        implements Validatable {
    static final int MAX_RATE = 1_000_000;

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("duration", duration, Durations.MILLISECOND, Durations.HOUR);
        InvalidSettingException.checkRange("rate", rate, 0, MAX_RATE);
        InvalidSettingException.checkRange("to", to, 0, MAX_RATE);
    }

    double getFinalRate() {
        return requireNonNullElse(to, rate);
    }

    public double getExpectedCount() {
        return (rate + getFinalRate()) / 2 * Durations.toSeconds(duration);
    }

    /** Returns the seconds from the stage's start until the expected order count reaches {@code orders}. */
    double getSecondsUntil(double orders) {
        double slope = (getFinalRate() - rate) / Durations.toSeconds(duration);
        return orders <= 0 ? 0 : 2 * orders / (rate + Math.sqrt(Math.max(0, rate * rate + 2 * slope * orders)));
    }
}
