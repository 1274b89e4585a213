package io.lockbench.domain.analysis;

import static java.util.Comparator.comparingLong;

import io.lockbench.domain.metrics.ErrorCount;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.operation.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The errors in the trials of one variant. Errors of orders are grouped by kind, and sorted by descending count. */
public final class ErrorSummary {
    private final List<Measurement> measurements;

    ErrorSummary(List<Measurement> measurements) {
        this.measurements = measurements;
    }

    /** Returns the errors of the orders that did not complete. */
    public List<ErrorCount> listOrderErrors() {
        return mergeErrors(reason -> !reason.getStatus().isCompleted());
    }

    /** Returns the errors of the orders that were placed despite them. */
    List<ErrorCount> listToleratedErrors() {
        return mergeErrors(reason -> reason == Reason.PLACED);
    }

    Optional<String> findFirstReadError() {
        return measurements.stream()
                .flatMap(trial -> Stream.ofNullable(trial.reads().firstError()))
                .findFirst();
    }

    private List<ErrorCount> mergeErrors(Predicate<Reason> reasonFilter) {
        Map<String, ErrorCount> errorsByKind = new LinkedHashMap<>();
        measurements.forEach(trial -> trial.writes().errors().forEach(error -> error.addTo(errorsByKind)));
        return errorsByKind.values().stream()
                .filter(error -> reasonFilter.test(error.reason()))
                .sorted(comparingLong(error -> -error.count()))
                .toList();
    }
}
