package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import org.jspecify.annotations.Nullable;

/**
 * The limit on the orders that one instance processes concurrently.
 *
 * @param queue the maximum number of orders that wait for admission; further orders are shed
 */
public record AdmissionSettings(
        @JsonProperty("limit") @Nullable Integer limit,
        @JsonProperty("queue") int queue) implements Validatable {
    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("limit", limit, 1, 100_000);
        InvalidSettingException.checkRange("queue", queue, 0, 100_000);
        if (limit == null && queue > 0) {
            throw new InvalidSettingException("queue", "requires a limit");
        }
    }
}
