package io.lockbench.domain.activity;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Samples a {@link SessionMonitor} on a thread of its own, from its creation until {@link #stopSampling}. */
public final class ActivitySampler implements AutoCloseable {
    private static final long MIN_INTERVAL_NANOS = 100_000_000;
    private static final long MAX_INTERVAL_NANOS = 400_000_000;

    /** The interval is this multiple of a sample's duration, so that sampling takes about 1% of one core. */
    private static final int INTERVAL_PER_DURATION = 100;

    private static final int RECENT_SAMPLE_COUNT = 5;

    /** A sample's cost grows with the session count, which is known before any duration is. */
    private static final long MIN_INTERVAL_NANOS_PER_SESSION = 5_000_000;

    /** The time that a request which outlasts the storm gets to release its named lock or to end its transaction. */
    private static final Duration LEAK_CONFIRMATION_DELAY = Duration.ofSeconds(1);

    private final SessionMonitor monitor;
    private final Supplier<OrderCounts> orderCounts;
    private final ActivityRecorder recorder = new ActivityRecorder();
    private final PoolDeadlockDetector poolDeadlocks = new PoolDeadlockDetector();
    private final LeakDetector leaks = new LeakDetector();
    private final CompletableFuture<Void> samplingEnded;
    private volatile boolean stopped;
    private int sessionCount;

    /** Takes ownership of {@code monitor}. {@code orderCounts} must be thread-safe. */
    public ActivitySampler(SessionMonitor monitor, Supplier<OrderCounts> orderCounts) {
        this.monitor = monitor;
        this.orderCounts = orderCounts;
        tryReadSample().ifPresent(sample -> {
            sessionCount = sample.sessions().size();
            leaks.recordInitialSample(sample.sessions());
        });
        this.samplingEnded = CompletableFuture.runAsync(
                this::sampleUntilStopped, Thread.ofPlatform().daemon().name("session-sampler")::start);
    }

    private void sampleUntilStopped() {
        // The lowest is used, because the others may include a wait for a core, or cold code.
        long[] recentSampleNanos = new long[RECENT_SAMPLE_COUNT];
        for (int index = 0; ; index = (index + 1) % RECENT_SAMPLE_COUNT) {
            long intervalNanos = Math.clamp(
                    Math.max(
                            INTERVAL_PER_DURATION
                                    * Arrays.stream(recentSampleNanos).min().orElseThrow(),
                            MIN_INTERVAL_NANOS_PER_SESSION * sessionCount),
                    MIN_INTERVAL_NANOS,
                    MAX_INTERVAL_NANOS);
            // Random, so that the samples cannot follow the period of the load.
            Waits.sleep(
                    Duration.ofNanos(ThreadLocalRandom.current().nextLong(intervalNanos / 2, intervalNanos * 3 / 2)));
            if (stopped) {
                return;
            }
            long startNanos = System.nanoTime();
            tryReadSample().ifPresent(sample -> {
                sessionCount = sample.sessions().size();
                // A standby that waits for a leader's lock serves no request.
                List<SessionSample> sessions = sample.sessions().stream()
                        .filter(session -> session.lockWait() == null || !leaks.isUnchanged(session))
                        .toList();
                recorder.recordSample(new ServerSample(sessions, sample.foreignBlockers()));
                poolDeadlocks.recordSample(startNanos, sessions, orderCounts.get());
                leaks.recordSample(sessions);
            });
            recentSampleNanos[index] = System.nanoTime() - startNanos;
        }
    }

    private Optional<ServerSample> tryReadSample() {
        try {
            return Optional.of(monitor.readSample());
        } catch (EnvironmentException serverDown) {
            return Optional.empty();
        }
    }

    public void stopSampling() {
        stopped = true;
    }

    /** Returns the summary of the storm, which must have ended. */
    public DatabaseActivity readActivity() {
        stopSampling();
        Waits.waitFor(samplingEnded);
        return recorder.toActivity(
                poolDeadlocks.finishDetection(orderCounts.get()).orElse(null),
                findLeaks(),
                monitor.countDeadlocks().orElse(null),
                monitor.listUnavailable());
    }

    /** To be called after {@link #readActivity}. */
    public Optional<Deadlock> findLatestDeadlock() {
        return monitor.findLatestDeadlock();
    }

    private List<SessionSample> findLeaks() {
        List<SessionSample> suspects = findSuspects();
        if (suspects.isEmpty()) {
            return suspects;
        }
        Waits.sleep(LEAK_CONFIRMATION_DELAY);
        return findSuspects().stream()
                .filter(session -> suspects.stream()
                        .anyMatch(suspect -> suspect.sessionId() == session.sessionId()
                                && suspect.statementId() == session.statementId()))
                .toList();
    }

    private List<SessionSample> findSuspects() {
        return tryReadSample()
                .map(sample -> leaks.findSuspects(sample.sessions(), orderCounts.get()))
                .orElse(List.of());
    }

    @Override
    public void close() {
        stopSampling();
        monitor.close();
    }
}
