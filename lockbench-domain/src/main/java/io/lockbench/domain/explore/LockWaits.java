package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The lock waits that a server shows at one moment.
 *
 * @param blockersByActor the actors that each waiting actor waits for. One may wait for its own other connection
 */
public record LockWaits(Map<Character, Set<Character>> blockersByActor) {
    /** A cycle of waits that outlasts the server's deadlock timeout by this much is one that it cannot detect. */
    public static final Duration STALL_MARGIN = Duration.ofSeconds(2);

    /** Omits the sessions that are not in {@code actorsBySessionId}. */
    public static LockWaits fromSessions(
            Map<Long, List<Long>> blockersBySessionId, Map<Long, Character> actorsBySessionId) {
        Map<Character, Set<Character>> blockersByActor = new HashMap<>();
        blockersBySessionId.forEach((waiterId, blockerIds) -> blockerIds.stream()
                .filter(actorsBySessionId::containsKey)
                .forEach(blockerId -> blockersByActor
                        .computeIfAbsent(actorsBySessionId.get(waiterId), _ -> new HashSet<>())
                        .add(actorsBySessionId.get(blockerId))));
        return new LockWaits(blockersByActor);
    }

    /** Returns the names of the actors that {@code actor} waits for, or empty text if it is not waiting. */
    public String getBlockers(char actor) {
        return blockersByActor.getOrDefault(actor, Set.of()).stream()
                .sorted()
                .map(String::valueOf)
                .collect(joining());
    }

    public boolean hasCycle() {
        Set<Character> waiters = new HashSet<>(blockersByActor.keySet());
        boolean removed = true;
        while (removed) {
            removed = waiters.removeAll(waiters.stream()
                    .filter(actor -> Collections.disjoint(requireNonNull(blockersByActor.get(actor)), waiters))
                    .toList());
        }
        return !waiters.isEmpty();
    }
}
