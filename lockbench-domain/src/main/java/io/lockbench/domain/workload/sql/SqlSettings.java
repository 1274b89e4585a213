package io.lockbench.domain.workload.sql;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The setup, probe and checks of a user-defined transaction.
 *
 * @param setup scripts that create and populate the tables before each trial
 * @param checks the invariants by name, which are checked after the storm
 */
public record SqlSettings(
        @JsonProperty("setup") List<SetupItem> setup,
        @JsonProperty("probe") @Nullable String probe,
        @JsonProperty("checks") Map<String, Check> checks) {}
