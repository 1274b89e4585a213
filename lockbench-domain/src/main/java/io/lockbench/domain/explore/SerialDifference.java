package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.operation.Status;
import java.util.List;
import java.util.Map;

/**
 * How a schedule's result differs from that of the nearest serial order.
 *
 * @param order the actors of that serial order
 * @param statuses the outcomes in that serial order that the schedule does not have, by actor
 * @param unexpectedRows the first few that only the schedule left
 * @param missingRows the first few that only that serial order leaves
 */
public record SerialDifference(
        @JsonProperty("order") String order,
        @JsonProperty("statuses") Map<Character, Status> statuses,
        @JsonProperty("unexpectedRows") List<RowChanges.Row> unexpectedRows,
        @JsonProperty("missingRows") List<RowChanges.Row> missingRows) {}
