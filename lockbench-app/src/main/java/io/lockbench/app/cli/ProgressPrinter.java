package io.lockbench.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.adapters.report.ProgressFormatter;
import io.lockbench.domain.application.ProgressListener;
import io.lockbench.domain.application.ProgressStep;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Prints the current step and the remaining time: on a terminal as one line updated every second, otherwise as one line
 * per step, repeated while the step runs long.
 */
final class ProgressPrinter implements ProgressListener, AutoCloseable {
    private static final long LONG_STEP_SECONDS = 30;
    private static final String CLEAR_LINE = "\r\u001b[K";

    private final PrintWriter err;
    private final boolean isTerminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private final ScheduledExecutorService refreshScheduler = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());
    private String step = "";
    private boolean hasEstimate;
    private long stepStartNanos;
    private long printedNanos;
    private long endNanos;

    ProgressPrinter(PrintWriter err) {
        this.err = err;
        var _ = refreshScheduler.scheduleAtFixedRate(this::refreshProgress, 1, 1, SECONDS);
    }

    static String formatApproximateDuration(Duration duration) {
        long seconds = Math.max(1, duration.toSeconds());
        return seconds < 100 ? seconds + " s" : Math.round(seconds / 60.0) + " min";
    }

    @Override
    public synchronized void onStepStarted(ProgressStep nextStep, Duration remainingTime) {
        step = ProgressFormatter.formatStep(nextStep);
        hasEstimate = remainingTime.isPositive();
        // An exploration reports its count every second, which only a terminal shows.
        if (!(nextStep instanceof ProgressStep.Exploring(var _, long scheduleCount) && scheduleCount > 0)) {
            stepStartNanos = System.nanoTime();
            printedNanos = stepStartNanos;
            endNanos = stepStartNanos + remainingTime.toNanos();
            printProgress();
        }
    }

    @Override
    public synchronized void onTrialMeasured(Result partialResult) {
        Trial trial = partialResult.trials().getLast();
        if (!trial.isValid()) {
            err.println((isTerminal ? CLEAR_LINE : "") + "A trial of " + trial.variant() + " is invalid: "
                    + TrialFormatter.formatInvalidation(requireNonNull(trial.invalidation())) + ".");
        }
    }

    @Override
    public synchronized void reportIncompleteCleanup() {
        err.println((isTerminal ? CLEAR_LINE : "")
                + "The cleanup did not finish. 'lockbench leftovers' lists the remaining data on your servers.");
    }

    private synchronized void refreshProgress() {
        if (!step.isEmpty() && (isTerminal || System.nanoTime() - printedNanos >= SECONDS.toNanos(LONG_STEP_SECONDS))) {
            printedNanos = System.nanoTime();
            printProgress();
        }
    }

    /** A step that waits for a stalled target outlasts the estimate, so its elapsed time is shown instead. */
    static String formatLine(String step, Duration elapsed, Duration remaining) {
        return remaining.isNegative() && elapsed.toSeconds() >= LONG_STEP_SECONDS
                ? "[running for %s] %s".formatted(formatApproximateDuration(elapsed), step)
                : "[about %6s left] %s".formatted(formatApproximateDuration(remaining), step);
    }

    private synchronized void printProgress() {
        if (refreshScheduler.isShutdown()) {
            return;
        }
        long nowNanos = System.nanoTime();
        String line = hasEstimate
                ? formatLine(step, Duration.ofNanos(nowNanos - stepStartNanos), Duration.ofNanos(endNanos - nowNanos))
                : step;
        // Truncated to 79 columns, because CLEAR_LINE cannot erase a wrapped line.
        err.print(isTerminal ? CLEAR_LINE + line.substring(0, Math.min(line.length(), 79)) : line + "\n");
        err.flush();
    }

    @Override
    public synchronized void close() {
        refreshScheduler.shutdownNow();
        err.print(isTerminal ? CLEAR_LINE : "");
        err.println();
    }
}
