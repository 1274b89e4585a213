package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.mix.OperationSettings;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One user-defined transaction. A null {@code isolation} or {@code autocommit} is inherited from {@code transaction}.
 *
 * @param finallySteps statements that run at the end of every attempt, after its last commit or rollback
 */
public record SqlOperation(
        @JsonProperty("weight") @Nullable Double weight,
        @JsonProperty("at") @Nullable Duration at,
        @JsonProperty("isolation") DatabaseSettings.@Nullable Isolation isolation,
        @JsonProperty("autocommit") @Nullable Boolean autocommit,
        @JsonProperty("steps") List<Step> steps,

        @JsonProperty("finally") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Step> finallySteps,

        @JsonProperty("origin") Origin origin)
        implements OperationSettings {

    public SqlOperation {
        finallySteps = requireNonNullElse(finallySteps, List.of());
    }

    @Override
    public void validateSettings() {
        OperationSettings.checkSettings(this, steps.size());
    }

    /**
     * Throws {@link InvalidInputException}, with the file and line, for an unknown name or an invalid {@code finally}.
     *
     * @param parameterNames the variables that the scenario's parameters provide
     */
    public void validateSteps(List<String> parameterNames, Transaction.Retry retry, DatabaseEngine engine) {
        if (finallySteps.size() > MAX_STEP_COUNT) {
            throw finallySteps
                    .getFirst()
                    .origin()
                    .createError(
                            "finally has %s steps; the maximum is %s".formatted(finallySteps.size(), MAX_STEP_COUNT));
        }
        for (Step step : finallySteps) {
            if (!step.isStatement()
                    || step.connection() != null
                    || step.onError().values().stream().anyMatch(action -> action != Step.Then.CONTINUE)) {
                throw step.origin()
                        .createError(
                                "finally runs after the outcome is decided, on the operation's own connection. It takes only SQL statements, and on-error only with continue");
            }
            if (retry == Transaction.Retry.SAME_TRANSACTION) {
                throw step.origin()
                        .createError(
                                "finally runs after each attempt's commit or rollback, so it needs transaction.retry: new-transaction");
            }
        }
        NameValidator.checkNames(this, parameterNames, engine);
    }

    /** Returns {@code steps}, and then the implicit commit if a transaction can be open after them. */
    List<Step> listAllSteps() {
        boolean endsInTransaction = !Boolean.TRUE.equals(autocommit)
                && steps.reversed().stream()
                        .filter(step -> step.run() != null && !step.isHold())
                        .findFirst()
                        .map(Step::isStatement)
                        .orElse(true);
        return endsInTransaction
                ? Stream.concat(steps.stream(), Stream.of(new Step("commit", null, null)))
                        .toList()
                : steps;
    }

    @Override
    public List<String> listStepLabels() {
        return Stream.concat(
                        listAllSteps().stream().map(Step::formatLabel),
                        finallySteps.stream().map(step -> "finally " + step.formatLabel()))
                .toList();
    }

    /** Returns a copy in which the settings that this operation omits are those of {@code transaction}. */
    SqlOperation withDefaults(Transaction transaction) {
        return new SqlOperation(
                weight,
                at,
                requireNonNullElse(isolation, transaction.isolation()),
                autocommit != null ? autocommit : transaction.autocommit(),
                steps,
                finallySteps.isEmpty() ? transaction.finallySteps() : finallySteps,
                origin);
    }
}
