package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Origin;
import org.jspecify.annotations.Nullable;

/** A value that is read before and after each trial, for the checks: from a GET response, or by a query. */
public record StateSource(
        @JsonProperty("path") @Nullable String path,
        @JsonProperty("json") @Nullable String json,
        @JsonProperty("sql") @Nullable String sql,
        @JsonProperty("origin") Origin origin)
        implements ValueSource {
    @Override
    public void validateSettings() {
        validateSource("write :name for a value that the reset captured");
    }
}
