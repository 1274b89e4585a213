package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.analysis.RankingFinding;
import java.util.List;

/** Names the variants of a ranking without repeating the settings that they share. */
record ScopeFormatter(RankingFinding.Scope scope) {
    /** Returns the text that identifies the load, or an empty string if the run has only one. */
    String formatPrefix() {
        if (scope.loadNames().isEmpty()) {
            return "";
        }
        List<String> commonTokens = findCommonTokens();
        return commonTokens.isEmpty()
                ? "Under the load of " + scope.loadNames().getFirst() + ": "
                : "With " + String.join(" ", commonTokens) + ": ";
    }

    /** Removes from {@code variantName} the {@code key=value} tokens that the prefix states. */
    String shortenName(String variantName) {
        List<String> commonTokens = findCommonTokens();
        return splitName(variantName).stream()
                .filter(token -> !(token.contains("=") && commonTokens.contains(token)))
                .collect(joining(" "));
    }

    String formatNames(List<String> variantNames) {
        return FindingFormatter.formatTruncatedList(
                variantNames.stream().map(this::shortenName).toList());
    }

    private List<String> findCommonTokens() {
        return scope.loadNames().stream()
                .limit(1)
                .flatMap(name -> splitName(name).stream())
                .filter(token -> scope.loadNames().stream()
                        .allMatch(name -> splitName(name).contains(token)))
                .toList();
    }

    private static List<String> splitName(String variantName) {
        return List.of(variantName.split(" ", -1));
    }
}
