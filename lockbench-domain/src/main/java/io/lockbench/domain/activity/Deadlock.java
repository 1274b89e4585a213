package io.lockbench.domain.activity;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cycle of lock waits. Each participant waits for the next, and the last for the first.
 *
 * @param rowIndexes the row that each participant waits for, numbered from 0; empty unless the server identifies them all
 */
public record Deadlock(
        @JsonProperty("participants") List<Participant> participants,

        @JsonProperty("rowIndexes") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Integer> rowIndexes) {

    public Deadlock {
        rowIndexes = requireNonNullElse(rowIndexes, List.of());
    }

    /** @param rowAddresses the physical addresses of the awaited rows, in the order of {@code participants}, where known */
    public static Deadlock createWithRows(List<Participant> participants, List<String> rowAddresses) {
        List<String> distinctAddresses = rowAddresses.stream().distinct().toList();
        return new Deadlock(
                participants,
                rowAddresses.size() == participants.size()
                        ? rowAddresses.stream().map(distinctAddresses::indexOf).toList()
                        : List.of());
    }

    /**
     * One transaction of the cycle.
     *
     * @param statement the statement that waited, without its literals
     * @param held the lock that blocked the previous participant; null if this one was only ahead of it in a queue
     */
    public record Participant(
            @JsonProperty("statement") String statement,
            @JsonProperty("held") @Nullable DatabaseLock held,
            @JsonProperty("requested") DatabaseLock requested) {}
}
