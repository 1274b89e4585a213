package io.lockbench.domain.workload.sql;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditIncompleteException;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.HistoryColumnNames;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.OrderHistory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Evaluates a user's checks, for the {@code sql} and the {@code service} workload. */
public record CheckAuditor(Map<String, Check> checks, DatabaseEngine engine) {
    private static final int MAX_ROW_LENGTH = 300;

    public boolean usesHistory() {
        return checks.values().stream().anyMatch(check -> check.usesHistory(engine));
    }

    /** Returns the variables that every check has: the number of requests with each status. */
    public static Variables createVariables(ToLongFunction<Status> countByStatus) {
        Variables counts = new Variables();
        for (Status status : Status.values()) {
            counts.setBuiltIn(status.name(), countByStatus.applyAsLong(status));
        }
        return counts;
    }

    /** Runs each check before the load, and returns its counterexamples by name. Throws {@link InvalidInputException} for one that cannot work. */
    public Map<String, List<Counterexample>> validateChecks(CheckPort database, Variables variables) {
        Map<String, List<Counterexample>> baseline = new HashMap<>();
        checks.forEach((name, check) -> baseline.put(name, findCounterexamples(name, check, database, variables)));
        return baseline;
    }

    /** Runs every check, even after one has failed to run, and then throws {@link AuditIncompleteException}. {@code baseline} is the result of {@link #validateChecks}. */
    public Audit auditTrial(
            CheckPort database, Variables variables, OrderHistory history, Map<String, List<Counterexample>> baseline) {
        Map<String, List<Counterexample>> counterexamplesByCheck = new LinkedHashMap<>();
        List<RuntimeException> failures = new ArrayList<>();
        checks.forEach((name, check) -> {
            try {
                counterexamplesByCheck.put(name, findCounterexamples(name, check, database, variables));
            } catch (EnvironmentException | InvalidInputException e) {
                failures.add(new EnvironmentException(String.valueOf(e.getMessage())));
            }
        });
        counterexamplesByCheck.values().removeIf(List::isEmpty);
        Audit audit = Audit.of(
                checks.isEmpty() ? List.of() : List.of(Rule.CHECKS_HOLD),
                collectViolations(counterexamplesByCheck, baseline, database));
        if (!failures.isEmpty()) {
            throw new AuditIncompleteException(audit, failures.getFirst());
        }
        // A check that reads no outcome depends only on the data, which unknown outcomes do not obscure.
        boolean couldHideViolation = checks.values().stream().anyMatch(check -> check.dependsOnOutcomes(engine))
                && EvidenceGap.exceedsUnknownLimit(history.countOrders(Status.UNKNOWN), history.getLastId());
        return couldHideViolation ? audit.withGap(EvidenceGap.UNKNOWN_OUTCOMES) : audit;
    }

    /** Adds the first counterexample of each check first, so that one check's rows cannot hide another's failure. */
    private static List<Violation> collectViolations(
            Map<String, List<Counterexample>> counterexamplesByCheck,
            Map<String, List<Counterexample>> baseline,
            CheckPort database) {
        List<Counterexample> counterexamples = Stream.concat(
                        counterexamplesByCheck.values().stream()
                                .flatMap(rows -> rows.stream().limit(1)),
                        counterexamplesByCheck.values().stream()
                                .flatMap(rows -> rows.stream().skip(1)))
                .toList();
        return counterexamples.isEmpty()
                ? List.of()
                : List.of(new Violation(
                        Rule.CHECKS_HOLD,
                        counterexamples.size(),
                        counterexamples.stream()
                                .limit(Violation.MAX_COUNTEREXAMPLE_COUNT)
                                .map(counterexample -> redactCounterexample(
                                        counterexample,
                                        text -> StringUtils.abbreviate(
                                                database.redactSecrets(text), "…", MAX_ROW_LENGTH)))
                                .toList(),
                        List.copyOf(counterexamplesByCheck.keySet()),
                        baseline.entrySet().containsAll(counterexamplesByCheck.entrySet())));
    }

    private static Counterexample redactCounterexample(Counterexample counterexample, UnaryOperator<String> redactor) {
        return switch (counterexample) {
            case Counterexample.CheckRow(var name, var row, var arguments) ->
                new Counterexample.CheckRow(name, redactor.apply(row), redactValues(arguments, redactor));
            case Counterexample.FailedAssertion(var name, var values, var arguments) ->
                new Counterexample.FailedAssertion(
                        name, values.stream().limit(2).map(redactor).toList(), redactValues(arguments, redactor));
            default -> counterexample;
        };
    }

    private static Map<String, String> redactValues(Map<String, String> arguments, UnaryOperator<String> redactor) {
        Map<String, String> redacted = new LinkedHashMap<>(arguments);
        redacted.replaceAll((_, value) -> redactor.apply(value));
        return redacted;
    }

    private List<Counterexample> findCounterexamples(
            String name, Check check, CheckPort database, Variables variables) {
        Map<String, String> arguments = new LinkedHashMap<>();
        for (String parameter :
                ParameterizedStatement.parse(check.getSql(), engine).parameterNames()) {
            if (!variables.hasValue(parameter)) {
                throw check.origin()
                        .createError("the check '%s' uses :%s, but there are only %s"
                                .formatted(name, parameter, variables.formatNames()));
            }
            arguments.put(parameter, formatValue(variables.getValue(parameter)));
        }
        List<Map<String, @Nullable Object>> rows = database.queryRows(name, check, variables);
        if (check.assertion() == null) {
            return rows.stream()
                    .<Counterexample>map(row -> new Counterexample.CheckRow(name, row.toString(), arguments))
                    .toList();
        }
        if (!rows.isEmpty() && rows.getFirst().size() != 1) {
            throw check.origin()
                    .createError("the assert '%s' must return one column, but returns %s. Join the conditions with AND"
                            .formatted(name, rows.getFirst().size()));
        }
        // MySQL returns TRUE as 1. Unlike in MySQL, any other non-zero number is false.
        List<String> values = rows.stream()
                .flatMap(row -> row.values().stream())
                .map(CheckAuditor::formatValue)
                .toList();
        return values.equals(List.of("1")) || values.equals(List.of("true"))
                ? List.of()
                : List.of(new Counterexample.FailedAssertion(name, values, arguments));
    }

    private static String formatValue(@Nullable Object value) {
        return Objects.toString(value, "NULL");
    }

    /** Throws {@link InvalidInputException} if a check reads a history of {@code requestCount} rows, and that is over the limit. */
    public void checkHistorySize(long requestCount) {
        checks.values().stream()
                .filter(check -> check.usesHistory(engine))
                .findFirst()
                .ifPresent(check -> HistoryRows.checkRowCount(requestCount, check.origin()));
    }

    /** Throws {@link InvalidInputException} for a check whose use of the history cannot work with these settings. */
    public void validateHistory(OperationMix mix, StormSettings storm) {
        checkHistorySize(mix.countRequests(storm));
        List<String> statuses =
                Stream.of(Status.values()).map(Names::toExternalName).toList();
        checks.forEach((name, check) -> {
            if (check.usesHistory(engine)) {
                checkColumnNames(mix, check);
                checkLiterals(name, check, "status", statuses);
                checkLiterals(
                        name, check, "operation", List.copyOf(mix.operations().keySet()));
            }
        });
    }

    private static void checkColumnNames(OperationMix mix, Check check) {
        HistoryColumnNames columnNames = new HistoryColumnNames();
        for (String name : new ParameterSampler(mix.parameters()).getVariableNames()) {
            columnNames.addVariable(name).ifPresent(otherName -> {
                throw check.origin()
                        .createError("%s and %s are the same column of %s. Rename one of the parameters"
                                .formatted(otherName, name, Check.HISTORY_TABLE));
            });
        }
    }

    private void checkLiterals(String name, Check check, String column, List<String> knownValues) {
        for (String literal : HistoryLiterals.findLiterals(check.getSql(), column, engine)) {
            if (!knownValues.contains(literal)) {
                throw check.origin()
                        .createError("the check '%s' compares %s with '%s', which no row of %s has. Use one of: %s"
                                .formatted(name, column, literal, Check.HISTORY_TABLE, String.join(", ", knownValues)));
            }
        }
    }
}
