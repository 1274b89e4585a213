package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Default;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.workload.sql.SetupItem;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@code lockbench explore}.
 *
 * @param actors if empty, every pair of operations is explored
 * @param setup runs after the scenario's own
 * @param ignore the {@code table.column} names that serial equivalence does not compare
 * @param preemptions the highest number in a schedule; null for the workload's default
 * @param timeout per variant
 * @param expireLeases whether one Redis key with a time to live may expire in each schedule
 */
public record ExploreSettings(
        @JsonProperty("actors") List<ActorSettings> actors,
        @JsonProperty("setup") List<SetupItem> setup,
        @JsonProperty("ignore") List<String> ignore,
        @JsonProperty("preemptions") @Nullable Integer preemptions,
        @JsonProperty("timeout") @Default("60s") Duration timeout,
        @JsonProperty("expireLeases") @Default("false") boolean expireLeases)
        implements Validatable {
    public static final ExploreSettings DEFAULT =
            new ExploreSettings(List.of(), List.of(), List.of(), null, Durations.MINUTE, /* expireLeases= */ false);
    static final int MAX_ACTOR_COUNT = 4;

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                actors.size() == 1 || actors.size() > MAX_ACTOR_COUNT,
                "actors",
                "must have from 2 to %s entries, but has %s".formatted(MAX_ACTOR_COUNT, actors.size()));
        InvalidSettingException.checkRange("preemptions", preemptions, 0, 1_000);
        InvalidSettingException.checkRange("timeout", timeout, Durations.MILLISECOND, Durations.HOUR);
    }

    public int getActorCount() {
        return actors.isEmpty() ? 2 : actors.size();
    }

    public ExploreSettings maskValues(Set<String> secretNames) {
        return new ExploreSettings(
                actors.stream().map(actor -> actor.maskValues(secretNames)).toList(),
                setup,
                ignore,
                preemptions,
                timeout,
                expireLeases);
    }
}
