package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Default;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How LockBench detects that an instance of a started service is ready.
 *
 * @param path must return a 2xx; if null, the port must accept a connection
 */
public record Readiness(
        @JsonProperty("path") @Nullable String path,
        @JsonProperty("timeout") @Default("2m") Duration timeout) implements Validatable {
    public static final Readiness DEFAULT = new Readiness(null, Duration.ofMinutes(2));

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                path != null && !path.matches("/([\\w.~!&'()*+,;=:@/?-]|%\\p{XDigit}{2})*"),
                "path",
                "must be a percent-encoded path that starts with / and has no variable, such as /health");
        InvalidSettingException.checkRange("timeout", timeout, Duration.ofMillis(100), Durations.HOUR);
    }
}
