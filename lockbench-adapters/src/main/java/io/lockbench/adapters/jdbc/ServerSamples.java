package io.lockbench.adapters.jdbc;

import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds a {@link ServerSample}. */
public final class ServerSamples {
    private ServerSamples() {}

    /** Keeps those of {@code otherSessions} that block one of {@code targetSessions}, directly or not. */
    public static ServerSample createSample(List<SessionSample> targetSessions, List<SessionSample> otherSessions) {
        Map<Long, SessionSample> remaining = new HashMap<>();
        otherSessions.forEach(session -> remaining.put(session.sessionId(), session));
        List<SessionSample> blockers = new ArrayList<>();
        List<SessionSample> waiters = targetSessions;
        while (!waiters.isEmpty() && !remaining.isEmpty()) {
            waiters = waiters.stream()
                    .flatMap(session -> Stream.ofNullable(session.lockWait()))
                    .flatMap(lockWait -> lockWait.blockerIds().stream())
                    .flatMap(id -> Stream.ofNullable(remaining.remove(id)))
                    .toList();
            blockers.addAll(waiters);
        }
        return new ServerSample(targetSessions, blockers);
    }
}
