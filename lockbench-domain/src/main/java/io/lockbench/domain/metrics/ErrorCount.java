package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import java.util.Map;

/**
 * The number of orders that ended with one kind of error.
 *
 * @param sample the first error of that kind
 */
public record ErrorCount(
        @JsonProperty("reason") Reason reason,
        @JsonProperty("count") long count,
        @JsonProperty("sample") ErrorInfo sample) {
    private static final int MAX_KIND_COUNT = 20;

    /** Merges this count into {@code errorsByKind}. A new kind is dropped if the map is at its size limit. */
    public void addTo(Map<String, ErrorCount> errorsByKind) {
        String key = reason + sample.kind();
        if (errorsByKind.size() < MAX_KIND_COUNT || errorsByKind.containsKey(key)) {
            errorsByKind.merge(
                    key, this, (first, added) -> new ErrorCount(reason, first.count + added.count, first.sample));
        }
    }
}
