package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import java.time.Duration;

/**
 * The settings of one instance's connection pool.
 *
 * @param reads the size of a separate pool for reads; with 0, reads share the main pool
 */
public record PoolSettings(
        @JsonProperty("size") int size,
        @JsonProperty("timeout") Duration timeout,
        @JsonProperty("reads") int reads) implements Validatable {
    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("reads", reads, 0, 500);
        InvalidSettingException.checkRange("size", size, 1, 500);
        // 250 ms is HikariCP's minimum connection timeout.
        InvalidSettingException.checkRange("timeout", timeout, Duration.ofMillis(250), Durations.HOUR);
    }
}
