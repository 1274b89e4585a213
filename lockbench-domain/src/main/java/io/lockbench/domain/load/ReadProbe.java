package io.lockbench.domain.load;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Formats;
import io.lockbench.domain.metrics.ReadRecorder;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.TimelineRecorder;
import io.lockbench.domain.operation.ReadResult;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;

/** Reads an uncontended row at a constant rate during one phase of a trial. */
final class ReadProbe {
    /** Over HTTP, each pending read uses a connection. Reads above this limit are dropped and count as failed. */
    private static final int MAX_PENDING_READ_COUNT = 8_000;

    private final ProbeSettings settings;
    private final Target<?, ?> target;
    private final Clock clock;
    private final long startNanos;
    private final LongPredicate inPhase;
    private final ReadRecorder recorder;
    private final CompletableFuture<Reads> result = new CompletableFuture<>();

    /** The scheduled start times of the pending reads, oldest first. */
    private final SequencedSet<Long> pendingReads = new LinkedHashSet<>();

    private long sentCount;

    ReadProbe(
            ProbeSettings settings,
            Target<?, ?> target,
            long startNanos,
            LongPredicate inPhase,
            TimelineRecorder timeline) {
        this.settings = settings;
        this.target = target;
        this.clock = target.getClock();
        this.startNanos = startNanos;
        this.inPhase = inPhase;
        this.recorder = new ReadRecorder(timeline);
    }

    CompletableFuture<Reads> startProbe() {
        Ticker.startTicking(clock, clock.getNanos(), result, this::runTick);
        return result;
    }

    private long runTick() {
        for (; isInPhase() && getNextDueNanos() <= clock.getNanos(); sentCount++) {
            long scheduledNanos = getNextDueNanos();
            if (tryRegisterRead(scheduledNanos)) {
                target.submitRead(readResult -> completeRead(scheduledNanos, readResult));
            }
        }
        long nowNanos = clock.getNanos();
        boolean phaseEnded = !isInPhase();
        if (expireOverdueReads(nowNanos) && phaseEnded) {
            result.complete(recorder.toReads());
        }
        return phaseEnded ? nowNanos : getNextDueNanos();
    }

    private boolean isInPhase() {
        return settings.rate() > 0 && inPhase.test(getNextDueNanos());
    }

    private long getNextDueNanos() {
        return startNanos + Math.round(sentCount * 1e9 / settings.rate());
    }

    private synchronized boolean tryRegisterRead(long dueNanos) {
        long nowNanos = clock.getNanos();
        recorder.recordLag(nowNanos - dueNanos);
        if (pendingReads.size() >= MAX_PENDING_READ_COUNT) {
            recorder.recordRead(
                    dueNanos,
                    nowNanos,
                    ReadResult.createFailed(
                            "dropped, because " + Formats.formatCount(MAX_PENDING_READ_COUNT) + " reads were pending"));
            return false;
        }
        return pendingReads.add(dueNanos);
    }

    private synchronized void completeRead(long dueNanos, ReadResult readResult) {
        if (pendingReads.remove(dueNanos)) {
            long nowNanos = clock.getNanos();
            recorder.recordRead(dueNanos, nowNanos, isOverdue(dueNanos, nowNanos) ? createTimeoutResult() : readResult);
        }
    }

    /** Records the timed-out reads as failed, and returns whether no read is pending. */
    private synchronized boolean expireOverdueReads(long nowNanos) {
        while (!pendingReads.isEmpty() && isOverdue(pendingReads.getFirst(), nowNanos)) {
            completeRead(pendingReads.getFirst(), createTimeoutResult());
        }
        return pendingReads.isEmpty();
    }

    private boolean isOverdue(long dueNanos, long nowNanos) {
        return nowNanos - dueNanos > settings.timeout().toNanos();
    }

    private ReadResult createTimeoutResult() {
        return ReadResult.createFailed("no response in " + Durations.format(settings.timeout()));
    }
}
