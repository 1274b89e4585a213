package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.order.DatabaseEngine;

/** A {@link Step} whose statement or condition is parsed, so that executing it parses nothing. */
sealed interface CompiledStep {
    record Statement(
            ParameterizedStatement statement, ErrorHandlers handlers, boolean usesSecondConnection, Origin origin)
            implements CompiledStep {}

    record Hold() implements CompiledStep {}

    record Commit() implements CompiledStep {}

    record Rollback() implements CompiledStep {}

    /** @param text the condition as the scenario spells it */
    record Conditional(String text, Condition condition, Step.Then action, Origin origin) implements CompiledStep {}

    static CompiledStep compileStep(Step step, DatabaseEngine engine, SetupRoutines routines) {
        if (step.when() != null) {
            return new Conditional(
                    step.when(), Condition.parse(step.when()), requireNonNull(step.then()), step.origin());
        }
        return switch (step.findKeyword().orElse(null)) {
            case HOLD -> new Hold();
            case COMMIT -> new Commit();
            case ROLLBACK -> new Rollback();
            case null -> compileStatement(step, engine, routines);
        };
    }

    static Statement compileStatement(Step step, DatabaseEngine engine, SetupRoutines routines) {
        return new Statement(
                ParameterizedStatement.parse(requireNonNull(step.run()), engine, routines),
                ErrorHandlers.parseEntries(step.onError()),
                step.connection() == Step.Connection.SECOND,
                step.origin());
    }
}
