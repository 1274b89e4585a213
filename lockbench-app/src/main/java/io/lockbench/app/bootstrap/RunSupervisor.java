package io.lockbench.app.bootstrap;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.result.ResultAppender;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.ServiceExitedException;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.experiment.Result;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a scenario on a dedicated thread, and saves the result on completion, failure or cancellation. The thread is
 * virtual, so an interrupt also aborts a blocking socket read, such as a JDBC call.
 */
final class RunSupervisor {
    /** Child processes also receive SIGINT, and their exit may be detected before this process handles it. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(200);

    private static final Logger LOG = LoggerFactory.getLogger(RunSupervisor.class);

    private final RunDirectory directory;
    private final ResultAppender appender;
    private final Duration cleanupTimeout;
    private final Runnable onIncompleteCleanup;
    private Result latestResult;

    /** {@code cleanupTimeout} bounds the wait for a stopped run to remove its data. */
    RunSupervisor(Result initialResult, RunDirectory directory, Duration cleanupTimeout, Runnable onIncompleteCleanup) {
        this.onIncompleteCleanup = onIncompleteCleanup;
        this.latestResult = initialResult;
        this.directory = directory;
        this.appender = new ResultAppender(directory);
        this.cleanupTimeout = cleanupTimeout;
    }

    /**
     * Returns once {@code task} has ended, or has been stopped because {@code cancelled} or {@code externalFailure}
     * completed. Rethrows an {@link InvalidInputException} from the task if the result is still empty.
     *
     * @param task receives the consumer that stores its results
     */
    RunOutcome superviseRun(
            Consumer<Consumer<Result>> task,
            CompletableFuture<?> cancelled,
            CompletableFuture<? extends Throwable> externalFailure) {
        CompletableFuture<@Nullable Throwable> completion = new CompletableFuture<>();
        Thread worker = Thread.ofVirtual()
                .name("run")
                .uncaughtExceptionHandler((_, failure) -> completion.complete(failure))
                .start(() -> {
                    task.accept(this::storeResult);
                    completion.complete(null);
                });
        CompletableFuture.anyOf(completion, cancelled, externalFailure, FatalErrors.getFirstError())
                .join();
        boolean finished = completion.isDone() && completion.join() == null;
        worker.interrupt();
        // A cleanup failure is a suppressed exception of the failure that triggered the cleanup.
        CompletableFuture<Boolean> cleanedUp = completion
                .thenApply(failure -> failure == null || failure.getSuppressed().length == 0)
                .completeOnTimeout(false, cleanupTimeout.toMillis(), MILLISECONDS);
        try {
            if (finished) {
                return new RunOutcome(finishRun(Result.State.FINISHED, null), /* hasInvalidInput= */ false);
            }
            // A server exit takes precedence, because it is the root cause of the errors that follow it.
            Throwable failure = (Throwable) CompletableFuture.anyOf(
                            FatalErrors.getFirstError(), externalFailure, completion, cancelled.thenApply(_ -> null))
                    .join();
            CompletableFuture.anyOf(cancelled)
                    .completeOnTimeout(false, SIGNAL_DELAY.toMillis(), MILLISECONDS)
                    .join();
            return cancelled.isDone() && !(failure instanceof Error)
                    ? new RunOutcome(finishRun(Result.State.INTERRUPTED, null), /* hasInvalidInput= */ false)
                    : failRun(failure);
        } finally {
            if (!cleanedUp.join()) {
                onIncompleteCleanup.run();
            }
        }
    }

    private RunOutcome failRun(Throwable failure) {
        LOG.info("the run failed", failure);
        if (failure instanceof Error error) {
            FatalErrors.reportError(error);
        }
        RunAssessment assessment = finishRun(
                failure instanceof ServiceExitedException ? Result.State.SERVICE_EXITED : Result.State.FAILED,
                EnvironmentException.describeFailure(failure));
        if (failure instanceof InvalidInputException invalidInput
                && assessment.result().isEmpty()) {
            throw invalidInput;
        }
        return new RunOutcome(assessment, failure instanceof InvalidInputException);
    }

    private synchronized void storeResult(Result result) {
        if (latestResult.state() == Result.State.RUNNING) {
            latestResult = result;
            appender.saveResult(result);
        }
    }

    private synchronized RunAssessment finishRun(Result.State state, @Nullable String error) {
        latestResult = latestResult.withState(state, error);
        appender.close();
        directory.saveResult(latestResult);
        RunAssessment assessment = RunAssessment.of(latestResult);
        if (!latestResult.isEmpty()) {
            directory.writeReports(ReportFile.renderReports(assessment));
        }
        return assessment;
    }
}
