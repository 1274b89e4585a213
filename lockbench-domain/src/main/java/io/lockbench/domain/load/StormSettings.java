package io.lockbench.domain.load;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.history.OutcomeLog;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of the contended write load. The keys that are present determine its {@link LoadSpec}. */
public record StormSettings(
        @JsonProperty("orders") @Nullable Long orders,
        @JsonProperty("writers") @Nullable Integer writers,
        @JsonProperty("duration") @Nullable Duration duration,
        @JsonProperty("rate") @Nullable Double rate,
        @JsonProperty("stages") @Nullable List<Stage> stages,
        @JsonProperty("arrivals") @Nullable Spacing arrivals,
        @JsonProperty("deadline") Duration deadline)
        implements Validatable {

    public static final int MAX_WRITER_COUNT = 10_000;

    private static final int DEFAULT_COUNT = 200;

    /** The distribution of inter-arrival times in an open loop. */
    public enum Spacing {
        @JsonProperty("even")
        EVEN,
        @JsonProperty("poisson")
        POISSON
    }

    /** Applies the defaults that depend on the kind of storm. */
    public StormSettings {
        if (rate != null || stages != null) {
            arrivals = requireNonNullElse(arrivals, Spacing.EVEN);
        } else {
            writers = requireNonNullElse(writers, DEFAULT_COUNT);
            if (duration == null) {
                orders = requireNonNullElse(orders, (long) DEFAULT_COUNT);
                // A count above the maximum is kept, so that validation reports it.
                writers = writers > MAX_WRITER_COUNT ? writers : (int) Math.min(writers, orders);
            }
        }
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("orders", orders, 1, OutcomeLog.MAX_INVOCATION_COUNT);
        InvalidSettingException.checkRange("writers", writers, 1, MAX_WRITER_COUNT);
        InvalidSettingException.checkRange("duration", duration, Durations.MILLISECOND, Durations.HOUR);
        InvalidSettingException.checkRange("rate", rate, 0.01, Stage.MAX_RATE);
        InvalidSettingException.checkRange("deadline", deadline, Durations.MILLISECOND, Durations.HOUR);
        InvalidSettingException.rejectIf(
                stages != null && (orders != null || duration != null || rate != null),
                "stages",
                "cannot be combined with orders, duration or rate: each stage has its own duration and rate");
        InvalidSettingException.rejectIf(
                orders != null && (duration != null || rate != null),
                "orders",
                "cannot be combined with duration or rate: give a number of orders, or a time");
        InvalidSettingException.rejectIf(rate != null && duration == null, "rate", "requires a duration");
        if (rate != null || stages != null) {
            checkTotals(stages != null ? "stages" : "rate", getStages());
        } else {
            InvalidSettingException.rejectIf(
                    arrivals != null, "arrivals", "applies only to an open loop, which has a rate or stages");
        }
    }

    public static StormSettings createClosedLoop(int writerCount, Duration duration, Duration deadline) {
        return new StormSettings(null, writerCount, duration, null, null, null, deadline);
    }

    private static void checkTotals(String key, List<Stage> stages) {
        double orders = stages.stream().mapToDouble(Stage::getExpectedCount).sum();
        InvalidSettingException.rejectIf(
                orders < 1 || orders > OutcomeLog.MAX_INVOCATION_COUNT,
                key,
                "would send %s orders in a trial; the count must be from 1 to %s"
                        .formatted(
                                Formats.formatCount((long) orders),
                                Formats.formatCount(OutcomeLog.MAX_INVOCATION_COUNT)));
        InvalidSettingException.rejectIf(
                sumDurations(stages).compareTo(Durations.HOUR) > 0, key, "would last over an hour, which is the limit");
    }

    private static Duration sumDurations(List<Stage> stages) {
        return stages.stream().map(Stage::duration).reduce(Duration.ZERO, Duration::plus);
    }

    /** Returns the stages of an open loop. A constant rate is one stage. */
    private List<Stage> getStages() {
        return rate != null && duration != null
                ? List.of(new Stage(duration, rate, null))
                : requireNonNullElse(stages, List.of());
    }

    public LoadSpec toLoadSpec() {
        if (arrivals != null) {
            return new LoadSpec.OpenLoop(getStages(), arrivals);
        }
        if (orders == null) {
            return new LoadSpec.TimedLoop(getMaxInFlight(), getLength());
        }
        return orders == getMaxInFlight()
                ? new LoadSpec.Burst(getMaxInFlight())
                : new LoadSpec.CountedLoop(getMaxInFlight(), orders);
    }

    public int getMaxInFlight() {
        return requireNonNullElse(writers, MAX_WRITER_COUNT);
    }

    /** Returns the number of connections or threads to preallocate. An open loop allocates more on demand. */
    public int getExpectedInFlight() {
        return writers != null ? writers : Math.clamp(getExpectedCount(), 1, 1_000);
    }

    /** Returns the duration for which orders are sent, or zero if {@code orders} is set. */
    public Duration getLength() {
        return requireNonNullElse(duration, sumDurations(getStages()));
    }

    /** Returns the expected number of orders, or zero for a closed loop with a duration. */
    public long getExpectedCount() {
        return orders != null
                ? orders
                : Math.round(getStages().stream()
                        .mapToDouble(Stage::getExpectedCount)
                        .sum());
    }

    /** Returns a storm with no higher load than this one. A time-based storm is limited to {@code maxDuration}. */
    public StormSettings limitTo(Duration maxDuration) {
        if (orders != null || getLength().compareTo(maxDuration) <= 0) {
            return this;
        }
        return toLoadSpec() instanceof LoadSpec.ClosedLoop
                ? createClosedLoop(getMaxInFlight(), maxDuration, deadline)
                : withRate(
                        Math.max(getStages().getFirst().rate(), 1 / Durations.toSeconds(maxDuration) + 0.01),
                        maxDuration);
    }

    public StormSettings withRate(double perSecond, Duration length) {
        return new StormSettings(null, writers, length, perSecond, null, arrivals, deadline);
    }
}
