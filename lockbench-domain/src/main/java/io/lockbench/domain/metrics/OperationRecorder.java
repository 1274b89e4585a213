package io.lockbench.domain.metrics;

import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records the requests of one operation, and of each of its steps. Not thread-safe. */
final class OperationRecorder {
    private static final Reason[] REASONS = Reason.values();

    private final OperationInfo operation;
    private final Series total = new Series();
    private final List<Series> steps;

    private static final class Series {
        final Distribution latency = new Distribution();
        final long[] countsByReason = new long[REASONS.length];

        @SuppressWarnings("EnumOrdinal") // An array index that is never stored.
        void countReason(Reason reason) {
            countsByReason[reason.ordinal()]++;
        }

        Map<Reason, Long> toReasonCounts() {
            Map<Reason, Long> counts = new EnumMap<>(Reason.class);
            IntStream.range(0, REASONS.length)
                    .filter(index -> countsByReason[index] > 0)
                    .forEach(index -> counts.put(REASONS[index], countsByReason[index]));
            return counts;
        }
    }

    OperationRecorder(OperationInfo operation) {
        int stepCount = operation.stepLabels().size();
        this.operation = operation;
        this.steps = Stream.generate(Series::new)
                .limit(stepCount > 1 ? stepCount : 0)
                .toList();
    }

    void recordCompletion(long latencyNanos, Completion completion) {
        total.latency.recordLatency(latencyNanos);
        total.countReason(completion.reason());
        StepTrace trace = completion.stepTrace();
        if (trace == null || steps.isEmpty() || trace.getLastStepIndex() < 0) {
            return;
        }
        for (int index = 0; index < steps.size(); index++) {
            if (trace.getStepNanos(index) != StepTrace.NOT_RUN) {
                steps.get(index).latency.recordLatency(trace.getStepNanos(index));
            }
        }
        steps.get(trace.getLastStepIndex()).countReason(completion.reason());
    }

    OperationWrites toOperationWrites(Function<Set<Reason>, @Nullable Overlap> overlapByReasons) {
        Map<Reason, Long> counts = total.toReasonCounts();
        return new OperationWrites(
                operation.name(),
                counts,
                total.latency.toLatencies(),
                IntStream.range(0, steps.size())
                        .mapToObj(index -> new OperationWrites.StepWrites(
                                operation.stepLabels().get(index),
                                steps.get(index).toReasonCounts(),
                                steps.get(index).latency.toLatencies()))
                        .toList(),
                overlapByReasons.apply(counts.keySet()));
    }
}
