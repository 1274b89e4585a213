package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How an order is retried after a concurrency conflict. If {@code attempts} is null, retries continue until the
 * deadline.
 */
public record RetrySettings(
        @JsonProperty("backoff") Backoff backoff,
        @JsonProperty("base") Duration base,
        @JsonProperty("cap") Duration cap,
        @JsonProperty("attempts") @Nullable Integer attempts)
        implements Validatable {
    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("base", base, Durations.MILLISECOND, Durations.MINUTE);
        InvalidSettingException.checkRange("cap", cap, base, Durations.MINUTE);
        InvalidSettingException.checkRange("attempts", attempts, 1, 1_000_000);
    }
}
