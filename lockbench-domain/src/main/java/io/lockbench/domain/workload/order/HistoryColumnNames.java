package io.lockbench.domain.workload.order;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Detects variables that would be one column of {@code lockbench_history}, such as {@code user.id} and {@code USER_ID}. */
public final class HistoryColumnNames {
    private final Map<String, String> variableNamesByColumn = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Returns the variable that already has the column of {@code variableName}. */
    public Optional<String> addVariable(String variableName) {
        return Optional.ofNullable(
                variableNamesByColumn.putIfAbsent(HistoryRows.toColumnName(variableName), variableName));
    }
}
