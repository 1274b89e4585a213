package io.lockbench.domain.fault;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Names;
import io.lockbench.domain.metrics.Invalidation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The effects of one trial's faults.
 *
 * @param recoverySeconds the longest interval without a completed order after the first fault started
 * @param recovered false if that interval lasted until the storm ended, with orders failing
 * @param overlappingHolders the number of lock acquisitions while another order still assumed that it held the lock;
 *     null if the strategy acquired no locks
 */
public record FaultReport(
        @JsonProperty("events") List<Event> events,
        @JsonProperty("recoverySeconds") double recoverySeconds,
        @JsonProperty("recovered") boolean recovered,
        @JsonProperty("overlappingHolders") @Nullable Long overlappingHolders) {
    /**
     * The time span of one fault, in seconds from the storm's start. {@code startSeconds} is null if it never fired.
     */
    public record Event(
            @JsonProperty("kind") Fault.Kind kind,
            @JsonProperty("startSeconds") @Nullable Double startSeconds,
            @JsonProperty("endSeconds") double endSeconds) {}

    public Optional<Invalidation> findUnfiredFault() {
        return events.stream()
                .filter(event -> event.startSeconds() == null)
                .findFirst()
                .map(event -> new Invalidation.FaultNotFired(Names.toExternalName(event.kind())));
    }
}
