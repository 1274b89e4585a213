package io.lockbench.domain.load;

import io.lockbench.domain.Formats;
import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.metrics.TimelineRecorder;
import io.lockbench.domain.metrics.WriteRecorder;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends the invocations of one trial, and gives each exactly one completion. Callbacks may run on any thread. */
final class LoadGenerator<I extends Invocation, C extends Completion> {
    private final Target<I, C> target;
    private final InvocationFactory<I, C> factory;
    private final HistoryListener<I, C> history;
    private final Clock clock;
    private final Schedule schedule;
    private final TimedOperations timedOperations;
    private final WriteRecorder recorder;
    private final boolean closedLoop;
    private final long startNanos;
    private final long timeToDeadlineNanos;
    private final long responseTimeoutNanos;
    private final CompletableFuture<Writes> result = new CompletableFuture<>();

    // A writer is a slot for one invocation in flight. Each timed operation has its own, after the storm's.
    private final List<@Nullable PendingInvocation> writers;
    private final long[] completedCounts;
    private final int[] freeWriters;
    private int freeWriterCount;
    private int inFlightCount;
    private long lastId;

    /** When a writer last became free. Until then, a late start is caused by the target and is not lag. */
    private long writerFreeSinceNanos;

    private long lastSweepNanos;
    private boolean ended;

    LoadGenerator(
            TrialLoad load,
            Target<I, C> target,
            InvocationFactory<I, C> factory,
            HistoryListener<I, C> history,
            long startNanos,
            TimelineRecorder timeline) {
        this.target = target;
        this.factory = factory;
        this.history = history;
        this.clock = target.getClock();
        this.schedule = Schedule.of(load.storm().toLoadSpec(), startNanos, load.createArrivalRandom());
        this.timedOperations = new TimedOperations(factory.listOperations(), startNanos);
        this.recorder = new WriteRecorder(startNanos, timeline, factory.listOperations());
        this.closedLoop = load.storm().toLoadSpec() instanceof LoadSpec.ClosedLoop;
        this.startNanos = startNanos;
        this.timeToDeadlineNanos = load.storm().deadline().toNanos();
        this.responseTimeoutNanos = load.getResponseTimeout().toNanos();
        this.freeWriterCount = load.storm().getMaxInFlight();
        this.writers = new ArrayList<>(Collections.<@Nullable PendingInvocation>nCopies(
                freeWriterCount + timedOperations.getRemainingCount(), null));
        this.completedCounts = new long[freeWriterCount];
        this.freeWriters = IntStream.range(0, freeWriterCount).toArray();
        this.writerFreeSinceNanos = startNanos;
        this.lastSweepNanos = startNanos;
    }

    CompletableFuture<Writes> startStorm() {
        Ticker.startTicking(clock, startNanos, result, this::runTick);
        return result;
    }

    synchronized boolean wasRunningAt(long nanos) {
        return !ended || nanos <= recorder.getLastCompletionNanos();
    }

    private long runTick() {
        expireOverdueInvocations();
        sendTimedInvocations();
        sendDueInvocations();
        finishIfDrained();
        synchronized (this) {
            long nowNanos = clock.getNanos();
            return timedOperations.getEarlierDueNanos(
                    (freeWriterCount == 0 && closedLoop) || schedule.isOver(nowNanos)
                            ? nowNanos + Ticker.MAX_INTERVAL_NANOS
                            : schedule.getDueNanos(nowNanos));
        }
    }

    private void sendTimedInvocations() {
        for (PendingInvocation next = takeTimedInvocation(); next != null; next = takeTimedInvocation()) {
            target.submitInvocation(next.invocation, next);
        }
    }

    private synchronized @Nullable PendingInvocation takeTimedInvocation() {
        long nowNanos = clock.getNanos();
        TimedOperations.Entry due = ended ? null : timedOperations.takeIfDue(nowNanos);
        if (due == null) {
            return null;
        }
        I invocation =
                factory.createTimedInvocation(due.operationIndex(), ++lastId, due.dueNanos() + timeToDeadlineNanos);
        return assignWriter(new PendingInvocation(
                invocation, freeWriters.length + timedOperations.getRemainingCount(), due.dueNanos(), nowNanos));
    }

    private PendingInvocation assignWriter(PendingInvocation pending) {
        writers.set(pending.writerIndex, pending);
        inFlightCount++;
        return pending;
    }

    private void sendDueInvocations() {
        // Bounded, so that a generator that is behind schedule still processes responses and the probe.
        for (int sentCount = 0; sentCount < writers.size(); sentCount++) {
            PendingInvocation next = takeNextInvocation();
            if (next == null) {
                return;
            }
            target.submitInvocation(next.invocation, next);
        }
    }

    /** Returns the next invocation if it is due and a writer is free. */
    private synchronized @Nullable PendingInvocation takeNextInvocation() {
        long nowNanos = clock.getNanos();
        while (freeWriterCount > 0
                && !result.isDone()
                && !schedule.isOver(nowNanos)
                && schedule.getDueNanos(nowNanos) <= nowNanos) {
            long dueNanos = schedule.getDueNanos(nowNanos);
            schedule.advanceToNext();
            I invocation = factory.createInvocation(++lastId, dueNanos + timeToDeadlineNanos);
            if (!closedLoop) {
                recorder.recordLag(nowNanos - Math.max(dueNanos, writerFreeSinceNanos));
            }
            if (nowNanos < invocation.deadlineNanos()) {
                return assignWriter(
                        new PendingInvocation(invocation, freeWriters[--freeWriterCount], dueNanos, nowNanos));
            }
            recordCompletion(invocation, dueNanos, nowNanos, factory.createNoResponse(Reason.DEADLINE, null));
        }
        return null;
    }

    /** Atomic, so that in a closed loop the writer that got a response takes the next invocation. */
    private synchronized @Nullable PendingInvocation completeAndTakeNext(PendingInvocation pending, C completion) {
        completeInvocation(pending, completion);
        return takeNextInvocation();
    }

    @SuppressWarnings("ReferenceEquality")
    private void completeInvocation(PendingInvocation pending, C completion) {
        if (writers.get(pending.writerIndex) != pending) {
            return; // The invocation has timed out, and its status remains unknown.
        }
        long nowNanos = clock.getNanos();
        recordCompletion(pending.invocation, pending.scheduledNanos, nowNanos, completion);
        // An order that was shed cannot have raced with another.
        if (completion.reason() != Reason.SHED) {
            recorder.recordInFlightInterval(
                    pending.invocation.operationIndex(),
                    pending.invocation.getLockKey(),
                    pending.sentNanos,
                    nowNanos,
                    completion);
        }
        writers.set(pending.writerIndex, null);
        inFlightCount--;
        if (pending.writerIndex >= freeWriters.length) {
            return;
        }
        if (completion.getStatus().isCompleted()) {
            completedCounts[pending.writerIndex]++;
        }
        if (freeWriterCount == 0) {
            writerFreeSinceNanos = nowNanos;
        }
        freeWriters[freeWriterCount++] = pending.writerIndex;
    }

    private void recordCompletion(I invocation, long scheduledNanos, long completedNanos, C completion) {
        recorder.recordCompletion(invocation.operationIndex(), scheduledNanos, completedNanos, completion);
        history.recordCompletion(invocation, completion);
    }

    private synchronized void expireOverdueInvocations() {
        long nowNanos = clock.getNanos();
        if (nowNanos - lastSweepNanos < Ticker.MAX_INTERVAL_NANOS) {
            return;
        }
        lastSweepNanos = nowNanos;
        for (PendingInvocation pending : writers) {
            if (pending != null && nowNanos - pending.scheduledNanos >= responseTimeoutNanos) {
                completeInvocation(
                        pending,
                        factory.createNoResponse(
                                Reason.NO_ANSWER,
                                ErrorInfo.of("no response in " + Formats.formatMillis(responseTimeoutNanos / 1e6))));
            }
        }
    }

    private void finishIfDrained() {
        synchronized (this) {
            if (ended || inFlightCount > 0 || !schedule.isOver(clock.getNanos())) {
                return;
            }
            ended = true;
        }
        result.complete(recorder.toWrites(lastId, closedLoop ? Fairness.of(completedCounts) : null));
    }

    /** An invocation in flight, and its callback. */
    private final class PendingInvocation implements Consumer<C> {
        final I invocation;
        final int writerIndex;
        final long scheduledNanos;
        final long sentNanos;

        PendingInvocation(I invocation, int writerIndex, long scheduledNanos, long sentNanos) {
            this.invocation = invocation;
            this.writerIndex = writerIndex;
            this.scheduledNanos = scheduledNanos;
            this.sentNanos = sentNanos;
        }

        @Override
        public void accept(C completion) {
            try {
                PendingInvocation next = completeAndTakeNext(this, completion);
                if (next != null) {
                    target.submitInvocation(next.invocation, next);
                } else {
                    finishIfDrained();
                }
            } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        }
    }
}
