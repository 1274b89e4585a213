package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.mix.OperationSettings;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.IntegerRange;
import org.jspecify.annotations.Nullable;

/** A sequence of requests that one client sends. */
public record HttpOperation(
        @JsonProperty("weight") @Nullable Double weight,
        @JsonProperty("at") @Nullable Duration at,
        @JsonProperty("steps") List<RequestTemplate> steps,
        @JsonProperty("origin") Origin origin)
        implements OperationSettings {
    @Override
    public void validateSettings() {
        OperationSettings.checkSettings(this, steps.size());
    }

    @Override
    public List<String> listStepLabels() {
        return steps.stream().map(RequestTemplate::formatLabel).toList();
    }

    /** Returns whether a step is of a kind that changes data. */
    public boolean canWrite() {
        return steps.stream().anyMatch(RequestTemplate::canWrite);
    }

    /** From the first write to the last, or null if no step is a write. */
    @Override
    public @Nullable IntegerRange findRaceSteps() {
        IntSummaryStatistics indexes = IntStream.range(0, steps.size())
                .filter(index -> steps.get(index).canWrite())
                .summaryStatistics();
        return indexes.getCount() == 0 ? null : IntegerRange.of(indexes.getMin(), indexes.getMax());
    }
}
