package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What the routines of a setup do to the data. An order's outcome depends on whether a call may write. Evidence for a
 * pass needs the opposite bound: a write that is visible in the code.
 *
 * @param volatileFunctionNames the functions that may write
 * @param writerNames the routines whose code has a write, or calls a routine that has one
 */
record SetupRoutines(Set<String> volatileFunctionNames, Set<String> writerNames) {
    static final SetupRoutines NONE = new SetupRoutines(Set.of(), Set.of());

    static SetupRoutines parseSetup(List<SetupItem> setup, DatabaseEngine engine) {
        List<RoutineDefinition> routines = RoutineDefinition.parseSetup(setup, engine);
        return new SetupRoutines(
                routines.stream()
                        .filter(RoutineDefinition::isVolatileFunction)
                        .map(RoutineDefinition::name)
                        .collect(toUnmodifiableSet()),
                findWriterNames(routines));
    }

    /** A name with several definitions writes only if all do, because a call's overload is not known. */
    private static Set<String> findWriterNames(List<RoutineDefinition> routines) {
        Map<String, List<RoutineCode>> codesByName = routines.stream()
                .collect(groupingBy(RoutineDefinition::name, mapping(RoutineDefinition::code, toList())));
        Set<String> writerNames = new HashSet<>();
        int previousCount;
        do {
            previousCount = writerNames.size();
            codesByName.forEach((name, codes) -> {
                if (codes.stream().allMatch(code -> code.hasWriteOrCalls(writerNames))) {
                    writerNames.add(name);
                }
            });
        } while (writerNames.size() > previousCount);
        return writerNames;
    }

    boolean callsVolatileFunction(SqlStatement statement) {
        List<SqlToken> tokens = statement.getSignificantTokens();
        return IntStream.range(1, tokens.size())
                .anyMatch(index -> tokens.get(index).matchesText("(")
                        && volatileFunctionNames.contains(RoutineDefinition.normalizeToken(tokens.get(index - 1))));
    }

    /** Returns whether one of an operation's {@code statements} writes, other than to the operation's temporary tables. */
    boolean hasVisibleWrite(List<ParameterizedStatement> statements) {
        List<RoutineCode> codes = statements.stream()
                .map(statement -> new RoutineCode(statement.sql()))
                .toList();
        Set<String> temporaryTableNames = codes.stream()
                .flatMap(code -> code.getTemporaryTableNames().stream())
                .collect(toUnmodifiableSet());
        return IntStream.range(0, codes.size())
                .anyMatch(index -> isSharedWrite(statements.get(index).kind(), codes.get(index), temporaryTableNames));
    }

    private boolean isSharedWrite(StatementKind kind, RoutineCode code, Set<String> temporaryTableNames) {
        if (code.targetsOnly(temporaryTableNames)) {
            return code.callsAny(writerNames);
        }
        // The query that fills a new temporary table can have a write in its WITH clause.
        boolean runsOtherCode = kind == StatementKind.FUNCTION_CALL
                || kind.isCall()
                || !code.getTemporaryTableNames().isEmpty();
        return runsOtherCode ? code.hasWriteOrCalls(writerNames) : kind.canWrite();
    }
}
