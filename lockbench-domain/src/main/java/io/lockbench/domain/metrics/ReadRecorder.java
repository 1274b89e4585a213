package io.lockbench.domain.metrics;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.operation.ReadResult;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Records the probe's reads in one phase of a trial. Not thread-safe. */
public final class ReadRecorder {
    private final TimelineRecorder timeline;
    private final Distribution latency = new Distribution();
    private final Distribution lag = new Distribution();

    /** The disjoint intervals in which at least one read was stalled, as a map from start time to end time. */
    private final NavigableMap<Long, Long> stalls = new TreeMap<>();

    private long connectionNanos;
    private long serverNanos;
    private long totalNanos;
    private @Nullable String firstError;

    public ReadRecorder(TimelineRecorder timeline) {
        this.timeline = timeline;
    }

    public void recordLag(long lagNanos) {
        lag.recordLatency(lagNanos);
    }

    public void recordRead(long scheduledNanos, long completedNanos, ReadResult readResult) {
        long latencyNanos = completedNanos - scheduledNanos;
        timeline.recordRead(scheduledNanos, latencyNanos, readResult.error() != null);
        // Exclude failed reads without server-side timings from the time breakdown.
        if (readResult.error() == null || readResult.totalNanos() > 0) {
            connectionNanos += readResult.connectionNanos();
            serverNanos += readResult.totalNanos();
            totalNanos += latencyNanos;
        }
        if (readResult.error() == null) {
            latency.recordLatency(latencyNanos);
        } else {
            latency.recordFailure();
            firstError = requireNonNullElse(firstError, readResult.error());
        }
        if (latencyNanos > Reads.STALL_THRESHOLD.toNanos()) {
            addStall(scheduledNanos + Reads.STALL_THRESHOLD.toNanos(), completedNanos);
        }
    }

    private void addStall(long fromNanos, long toNanos) {
        long from = fromNanos;
        long to = toNanos;
        for (var overlapping = stalls.floorEntry(to);
                overlapping != null && overlapping.getValue() >= from;
                overlapping = stalls.floorEntry(to)) {
            from = Math.min(from, overlapping.getKey());
            to = Math.max(to, overlapping.getValue());
            stalls.remove(overlapping.getKey());
        }
        stalls.put(from, to);
    }

    public Reads toReads() {
        long stalledNanos = stalls.entrySet().stream()
                .mapToLong(stall -> stall.getValue() - stall.getKey())
                .sum();
        return new Reads(
                latency.toLatencies(),
                lag.toLatencies(),
                stalledNanos / 1e9,
                connectionNanos,
                serverNanos,
                totalNanos,
                firstError);
    }
}
