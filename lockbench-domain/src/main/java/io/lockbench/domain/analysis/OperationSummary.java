package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Latencies;
import io.lockbench.domain.metrics.OperationWrites;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The requests of one user-defined operation, or of one of its steps, over several trials.
 *
 * @param name an operation's name or a step's label
 * @param countsByReason for a step, the requests whose outcome it decided
 * @param latencies one per trial
 * @param steps empty unless this is an operation with several
 */
public record OperationSummary(
        String name, Map<Reason, Long> countsByReason, List<Latencies> latencies, List<OperationSummary> steps) {

    /** Merges the non-empty list {@code trials}, whose elements describe the same operation. */
    static OperationSummary mergeTrials(List<OperationWrites> trials) {
        return new OperationSummary(
                trials.getFirst().name(),
                sumCounts(trials.stream().map(OperationWrites::reasons).toList()),
                trials.stream().map(OperationWrites::latency).toList(),
                IntStream.range(0, trials.getFirst().steps().size())
                        .mapToObj(index -> mergeSteps(trials.stream()
                                .map(trial -> trial.steps().get(index))
                                .toList()))
                        .toList());
    }

    private static OperationSummary mergeSteps(List<OperationWrites.StepWrites> trials) {
        return new OperationSummary(
                trials.getFirst().label(),
                sumCounts(
                        trials.stream().map(OperationWrites.StepWrites::reasons).toList()),
                trials.stream().map(OperationWrites.StepWrites::latency).toList(),
                List.of());
    }

    private static Map<Reason, Long> sumCounts(List<Map<Reason, Long>> trials) {
        Map<Reason, Long> totals = new EnumMap<>(Reason.class);
        trials.forEach(counts -> counts.forEach((reason, count) -> totals.merge(reason, count, Long::sum)));
        return totals;
    }

    /** Decodes and merges the histograms. For a step, their count is the number of requests that ran it. */
    public Distribution mergeLatencies() {
        return Distribution.mergeLatencies(latencies);
    }

    public long countOutcomes() {
        return countOutcomes(_ -> true);
    }

    public long countByStatus(Status status) {
        return countOutcomes(reason -> reason.getStatus() == status);
    }

    long countOutcomes(Predicate<Reason> filter) {
        return countsByReason.entrySet().stream()
                .filter(entry -> filter.test(entry.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
