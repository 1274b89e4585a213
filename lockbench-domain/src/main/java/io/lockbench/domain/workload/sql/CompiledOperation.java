package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An operation whose steps are parsed.
 *
 * @param transaction the settings that all operations share
 * @param canTakeSessionLock whether a step, or a routine or trigger of the setup, can take a lock that outlasts the
 *     transaction
 * @param hasVisibleWrite whether a statement is a write, or runs code that has one
 */
public record CompiledOperation(
        String name,
        SqlOperation settings,
        Transaction transaction,
        List<CompiledStep> steps,
        List<CompiledStep.Statement> finallySteps,
        boolean canTakeSessionLock,
        boolean hasVisibleWrite) {

    /** Returns the operations in the order of their indexes. {@code setup} is the scenario's and the variant's. */
    public static List<CompiledOperation> compileOperations(
            Map<String, SqlOperation> operations,
            Transaction transaction,
            List<SetupItem> setup,
            DatabaseEngine engine) {
        boolean setupCanTakeLock =
                setup.stream().anyMatch(item -> SqlGrammar.of(engine).mentionsSessionLock(item.getText()));
        SetupRoutines routines = SetupRoutines.parseSetup(setup, engine);
        return transaction.resolveOperations(operations).entrySet().stream()
                .map(entry -> compileOperation(
                        entry.getKey(), entry.getValue(), transaction, setupCanTakeLock, routines, engine))
                .toList();
    }

    private static CompiledOperation compileOperation(
            String name,
            SqlOperation settings,
            Transaction transaction,
            boolean setupCanTakeLock,
            SetupRoutines routines,
            DatabaseEngine engine) {
        List<CompiledStep> steps = settings.listAllSteps().stream()
                .map(step -> CompiledStep.compileStep(step, engine, routines))
                .toList();
        List<CompiledStep.Statement> finallySteps = settings.finallySteps().stream()
                .map(step -> CompiledStep.compileStatement(step, engine, routines))
                .toList();
        boolean canTakeLock = setupCanTakeLock
                || Stream.concat(steps.stream(), finallySteps.stream()).anyMatch(step -> canTakeLock(step, engine));
        boolean hasVisibleWrite = routines.hasVisibleWrite(listStatements(steps, finallySteps));
        return new CompiledOperation(name, settings, transaction, steps, finallySteps, canTakeLock, hasVisibleWrite);
    }

    private static boolean canTakeLock(CompiledStep step, DatabaseEngine engine) {
        return step instanceof CompiledStep.Statement sql
                && (sql.statement().kind() == StatementKind.LOCK_TABLES
                        || SqlGrammar.of(engine)
                                .mentionsSessionLock(sql.statement().sql()));
    }

    boolean isAutocommit() {
        return Boolean.TRUE.equals(settings.autocommit());
    }

    /** Returns whether each order has its own schema, which is released with the connection. */
    boolean usesOwnSchema() {
        return transaction.schema() != Transaction.Schema.SHARED;
    }

    /** Returns whether a {@code commit} or {@code rollback} step keeps the connection. */
    boolean pinsConnection() {
        return !finallySteps.isEmpty() || usesOwnSchema();
    }

    public List<Branch> listBranches() {
        List<Branch> branches = new ArrayList<>();
        for (int index = 0; index < settings.steps().size(); index++) {
            Step step = settings.steps().get(index);
            if (step.when() != null) {
                branches.add(new Branch(name, index, step.when(), requireNonNull(step.then())));
            }
            for (Step.Then action : new LinkedHashSet<>(step.onError().values())) {
                List<String> keys = step.onError().keySet().stream()
                        .filter(key -> step.onError().get(key) == action)
                        .toList();
                branches.add(new Branch(name, index, String.join(", ", keys), action));
            }
        }
        return branches;
    }

    public List<ParameterizedStatement> listStatements() {
        return listStatements(steps, finallySteps);
    }

    private static List<ParameterizedStatement> listStatements(
            List<CompiledStep> steps, List<CompiledStep.Statement> finallySteps) {
        return Stream.concat(steps.stream(), finallySteps.stream())
                .flatMap(step ->
                        step instanceof CompiledStep.Statement sql ? Stream.of(sql.statement()) : Stream.empty())
                .toList();
    }

    /** Returns whether a statement or a condition has {@code variableName}, or a column of the feed with that name. */
    public boolean usesVariable(String variableName) {
        Pattern word = Pattern.compile("(?iU)(?<![\\w.])" + Pattern.quote(variableName) + "\\b");
        return Stream.concat(
                        listStatements().stream().flatMap(statement -> statement.parameterNames().stream()),
                        settings.steps().stream().flatMap(step -> Stream.ofNullable(step.when())))
                .anyMatch(word.asPredicate());
    }
}
