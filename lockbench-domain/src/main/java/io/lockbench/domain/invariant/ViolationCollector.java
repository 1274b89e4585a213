package io.lockbench.domain.invariant;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the violations of an audit, and retains the first counterexamples of each rule. Not thread-safe. */
public final class ViolationCollector {
    private final Map<Rule, Long> counts = new EnumMap<>(Rule.class);
    private final Map<Rule, List<Counterexample>> counterexamples = new EnumMap<>(Rule.class);

    public void addViolation(Rule rule, long count, Counterexample counterexample) {
        counts.merge(rule, count, Long::sum);
        List<Counterexample> retained = counterexamples.computeIfAbsent(rule, _ -> new ArrayList<>());
        if (retained.size() < Violation.MAX_COUNTEREXAMPLE_COUNT) {
            retained.add(counterexample);
        }
    }

    public List<Violation> getViolations() {
        return counts.entrySet().stream()
                .map(entry -> new Violation(
                        entry.getKey(),
                        entry.getValue(),
                        List.copyOf(requireNonNull(counterexamples.get(entry.getKey())))))
                .toList();
    }
}
