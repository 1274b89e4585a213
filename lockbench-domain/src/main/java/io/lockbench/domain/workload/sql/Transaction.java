package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Default;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.workload.mix.OperationSettings;
import io.lockbench.domain.workload.order.DatabaseSettings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transaction that each order runs, or the defaults of the operations if {@code steps} is empty.
 *
 * @param setup the variant's setup statements, which run after the scenario's
 * @param schemas the number of schemas in the pool, for {@code schema: pooled}
 */
public record Transaction(
        @JsonProperty("isolation") @Default("repeatable-read")
        DatabaseSettings.Isolation isolation,

        @JsonProperty("retry") @Default("new-transaction") Retry retry,
        @JsonProperty("schema") @Default("shared") Schema schema,
        @JsonProperty("schemas") @Nullable Integer schemas,
        @JsonProperty("setup") List<SetupItem> setup,
        @JsonProperty("steps") List<Step> steps,
        @JsonProperty("autocommit") @Nullable Boolean autocommit,

        @JsonProperty("finally") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Step> finallySteps)
        implements Validatable {

    public Transaction {
        finallySteps = requireNonNullElse(finallySteps, List.of());
    }

    /** Returns {@code operations} with this transaction's defaults, or else the one operation that {@code steps} defines. */
    public Map<String, SqlOperation> resolveOperations(Map<String, SqlOperation> operations) {
        if (operations.isEmpty()) {
            return Map.of(
                    OperationSettings.DEFAULT_NAME,
                    new SqlOperation(
                            null,
                            null,
                            isolation,
                            autocommit,
                            steps,
                            finallySteps,
                            steps.getFirst().origin()));
        }
        Map<String, SqlOperation> resolved = new LinkedHashMap<>(operations);
        resolved.replaceAll((_, operation) -> operation.withDefaults(this));
        return Collections.unmodifiableMap(resolved);
    }

    public Transaction withSetup(List<SetupItem> addedItems) {
        return new Transaction(
                isolation,
                retry,
                schema,
                schemas,
                Stream.concat(setup.stream(), addedItems.stream()).toList(),
                steps,
                autocommit,
                finallySteps);
    }

    /** The transaction that a retry runs in. */
    public enum Retry {
        @JsonProperty("new-transaction")
        NEW_TRANSACTION,
        @JsonProperty("same-transaction")
        SAME_TRANSACTION
    }

    /** How a schema is assigned to an order. */
    public enum Schema {
        @JsonProperty("shared")
        SHARED,
        @JsonProperty("per-order")
        PER_ORDER,
        @JsonProperty("pooled")
        POOLED
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                steps.size() > OperationSettings.MAX_STEP_COUNT,
                "steps",
                "must have from 1 to %s steps".formatted(OperationSettings.MAX_STEP_COUNT));
        InvalidSettingException.rejectIf(
                schema == Schema.POOLED && schemas == null,
                "schema",
                "is pooled, which requires schemas: the number of schemas in the pool");
        InvalidSettingException.rejectIf(
                schema != Schema.POOLED && schemas != null, "schemas", "applies only to schema: pooled");
        InvalidSettingException.checkRange("schemas", schemas, 1, 500);
    }
}
