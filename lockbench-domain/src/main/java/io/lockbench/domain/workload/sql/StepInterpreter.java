package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Origin;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one order's operation, through all of its attempts. It executes one step per call, so the caller decides when the
 * next step runs, and whether to retry. One thread uses an instance at a time.
 */
final class StepInterpreter implements AutoCloseable {
    /** The time that a {@code finally} statement has past the deadline. */
    private static final Duration FINALLY_TIMEOUT = Duration.ofSeconds(1);

    /** The state after the last commit, from which a retry resumes. */
    private record Checkpoint(int stepIndex, Variables variables) {}

    private final CompiledOperation operation;
    private final OrderContext context;
    private final StepListener listener;
    private final OrderConnection connection;
    private final StepTrace trace;
    private Checkpoint checkpoint;
    private Variables variables;
    private int stepIndex;
    private int finallyIndex;
    private long stepStartNanos;
    private boolean endsInRollback;
    private boolean keepsTransaction;
    private boolean finished;

    /** Not null while the {@code finally} steps of an attempt run. */
    private StepResult.@Nullable Ended outcome;

    /** {@code arguments} are the built-in variables and the parameters. */
    StepInterpreter(
            CompiledOperation operation,
            SessionSource database,
            OrderContext context,
            Variables arguments,
            StepListener listener) {
        this.operation = operation;
        this.context = context;
        this.listener = listener;
        this.connection = new OrderConnection(database, operation, context, listener::onViolation);
        this.trace = new StepTrace(
                operation.steps().size() + operation.finallySteps().size(), 0);
        this.checkpoint = new Checkpoint(0, arguments);
        this.variables = arguments.copy();
    }

    /** Throws {@link InvalidInputException}, with the step's file and line, for an unknown or ambiguous name. */
    StepResult executeNextStep() {
        if (finished) {
            throw new IllegalStateException("order " + context.getOrder().id() + " has ended");
        }
        stepStartNanos = System.nanoTime();
        outcome = outcome == null ? executeMainStep() : executeFinallyStep(outcome);
        boolean hasFinallyStep = finallyIndex < operation.finallySteps().size() && connection.isBorrowed();
        return outcome == null || hasFinallyStep ? StepResult.CONTINUE : endAttempt(outcome);
    }

    /** Returns the order's outcome if {@code lastAttempt} is not retried. A failure after a commit is unknown. */
    StepResult.Ended resolveOutcome(StepResult.Ended lastAttempt) {
        Reason reason = lastAttempt.reason();
        boolean followsCommit =
                reason == Reason.WRONG_RESULT ? checkpoint.stepIndex() > 0 : connection.mayHaveCommitted();
        if (reason.getStatus() != Status.FAILED || !followsCommit) {
            return lastAttempt;
        }
        return new StepResult.Ended(
                Reason.FAILED_AFTER_COMMIT,
                requireNonNullElse(lastAttempt.error(), ErrorInfo.of(Names.toExternalName(reason))));
    }

    StepTrace getTrace() {
        return trace;
    }

    @Override
    public void close() {
        connection.releaseConnection();
    }

    /** Returns the attempt's outcome, or null if it continues. */
    private StepResult.@Nullable Ended executeMainStep() {
        int index = stepIndex++;
        StepResult result;
        try {
            // As in a transactional method, a leading hold already has the connection.
            if (index == 0) {
                beginIfNeeded();
            }
            result = executeStep(operation.steps().get(index));
        } catch (AttemptFailedException failure) {
            result = new StepResult.Ended(failure.getReason(), failure.getError());
        }
        trace.recordStep(index, System.nanoTime() - stepStartNanos);
        if (result instanceof StepResult.Ended ended) {
            if (!keepsTransaction) {
                connection.abandonTransaction();
            }
            return ended;
        }
        if (stepIndex < operation.steps().size()) {
            return null;
        }
        return new StepResult.Ended(
                endsInRollback && connection.getCommitCount() == 0 ? Reason.REJECTED : Reason.PLACED);
    }

    /** A step's duration excludes the wait for the operation's own connection, unless that wait fails. */
    private void beginIfNeeded() {
        connection.beginIfNeeded();
        stepStartNanos = System.nanoTime();
    }

    private StepResult executeStep(CompiledStep step) {
        return switch (step) {
            case CompiledStep.Statement statement -> executeStatement(statement);
            case CompiledStep.Conditional conditional -> evaluateCondition(conditional);
            case CompiledStep.Hold _ -> {
                context.runHold();
                yield StepResult.CONTINUE;
            }
            case CompiledStep.Commit _ -> {
                connection.commitIfBegun();
                saveCheckpoint();
                yield releaseUnlessPinned();
            }
            case CompiledStep.Rollback _ -> {
                connection.rollBackIfBegun();
                endsInRollback = true;
                yield releaseUnlessPinned();
            }
        };
    }

    private void saveCheckpoint() {
        if (stepIndex < operation.steps().size()) {
            checkpoint = new Checkpoint(stepIndex, variables.copy());
        }
    }

    private StepResult releaseUnlessPinned() {
        if (!operation.pinsConnection()) {
            connection.releaseConnection();
        }
        return StepResult.CONTINUE;
    }

    private StepResult executeStatement(CompiledStep.Statement step) {
        context.checkDeadline();
        beginIfNeeded();
        endsInRollback = false;
        int previousCommitCount = connection.getCommitCount();
        StatementResult result = callWithOrigin(step.origin(), () -> connection.executeStep(step, variables));
        if (result instanceof StatementResult.Failure failure) {
            return handleError(step, failure);
        }
        if (operation.isAutocommit() && connection.getCommitCount() > previousCommitCount) {
            saveCheckpoint();
        }
        return StepResult.CONTINUE;
    }

    private StepResult handleError(CompiledStep.Statement step, StatementResult.Failure failure) {
        Step.Then action = step.handlers().findAction(failure).orElse(null);
        if (action == null && operation.isAutocommit() && connection.getCommitCount() > 0) {
            // Code with no transaction has none to repeat, so a retry that it does not ask for would hide its defect.
            context.disableRetries();
        }
        // Without the transaction, the later steps would commit without the earlier ones.
        if (action == null || (action.canUseTransaction() && !connection.recoverFromError())) {
            return new StepResult.Ended(
                    action == Step.Then.RETRY ? getRetryReason(failure) : failure.reason(), failure.error());
        }
        listener.onBranchTaken(stepIndex - 1, action);
        if (action == Step.Then.RETRY) {
            return requestRetry(getRetryReason(failure), failure.error());
        }
        if (action == Step.Then.WRONG_RESULT) {
            reportWrongResult("on-error", failure.error().toMessage());
        }
        variables.setBuiltIn(Variables.ROW_COUNT, 0);
        return applyAction(action);
    }

    /** Keeps a deadlock countable as one. */
    private static Reason getRetryReason(StatementResult.Failure failure) {
        return failure.reason().isContention() ? failure.reason() : Reason.VERSION_CONFLICT;
    }

    private StepResult evaluateCondition(CompiledStep.Conditional step) {
        if (!callWithOrigin(step.origin(), () -> step.condition().isMet(variables))) {
            return StepResult.CONTINUE;
        }
        listener.onBranchTaken(stepIndex - 1, step.action());
        if (step.action() == Step.Then.WRONG_RESULT) {
            reportWrongResult(step.text(), step.condition().formatValues(variables));
        }
        return applyAction(step.action());
    }

    private void reportWrongResult(String condition, String values) {
        listener.onViolation(new Counterexample.WrongResult(context.getOrder().id(), condition, values));
    }

    private StepResult applyAction(Step.Then action) {
        return switch (action) {
            case CONTINUE -> StepResult.CONTINUE;
            case SOLD_OUT -> new StepResult.Ended(Reason.SOLD_OUT);
            case REJECTED -> new StepResult.Ended(Reason.REJECTED);
            case WRONG_RESULT -> new StepResult.Ended(Reason.WRONG_RESULT);
            case RETRY -> requestRetry(Reason.VERSION_CONFLICT, null);
            case COMMIT -> {
                connection.commitIfBegun();
                yield new StepResult.Ended(Reason.PLACED);
            }
        };
    }

    private StepResult requestRetry(Reason reason, @Nullable ErrorInfo error) {
        keepsTransaction = operation.transaction().retry() == Transaction.Retry.SAME_TRANSACTION;
        return new StepResult.Ended(reason, error);
    }

    /** Returns the attempt's outcome, which is an error if this step fails after the others completed. */
    private StepResult.Ended executeFinallyStep(StepResult.Ended attempt) {
        int traceIndex = operation.steps().size() + finallyIndex;
        CompiledStep.Statement step = operation.finallySteps().get(finallyIndex++);
        // The attempt ended before the step that selects one of its values.
        if (stepIndex < operation.steps().size()
                && !step.statement().parameterNames().stream().allMatch(variables::hasValue)) {
            return attempt;
        }
        int decidingIndex = trace.getLastStepIndex();
        ErrorInfo error = callWithOrigin(step.origin(), () -> executeFinallyStatement(step))
                .orElse(null);
        trace.recordStep(traceIndex, System.nanoTime() - stepStartNanos);
        if (error != null && attempt.reason().getStatus().isCompleted()) {
            return new StepResult.Ended(Reason.ERROR, error);
        }
        trace.recordStep(decidingIndex, 0);
        return attempt;
    }

    /** Returns the error, unless there is none or {@code on-error} ignores it. */
    private Optional<ErrorInfo> executeFinallyStatement(CompiledStep.Statement step) {
        try {
            return connection.executeFinallyStep(step.statement(), variables, FINALLY_TIMEOUT)
                                    instanceof StatementResult.Failure failure
                            && step.handlers().findAction(failure).isEmpty()
                    ? Optional.of(failure.error())
                    : Optional.empty();
        } catch (AttemptFailedException failure) {
            return Optional.of(
                    requireNonNullElse(failure.getError(), ErrorInfo.of("the deadline cancelled a finally step")));
        }
    }

    private StepResult endAttempt(StepResult.Ended attempt) {
        finished = !attempt.reason().isContention() || !context.isRetryable();
        // A retry needs the schema that has the committed changes.
        boolean keepsSchema = !finished && operation.usesOwnSchema() && checkpoint.stepIndex() > 0;
        if (!keepsTransaction && !keepsSchema) {
            connection.releaseConnection();
        }
        if (!finished) {
            stepIndex = checkpoint.stepIndex();
            variables = checkpoint.variables().copy();
            finallyIndex = 0;
            keepsTransaction = false;
            outcome = null;
        }
        return attempt;
    }

    private static <T> T callWithOrigin(Origin origin, Supplier<T> action) {
        try {
            return action.get();
        } catch (InvalidInputException e) {
            throw origin.createError(String.valueOf(e.getMessage()));
        }
    }
}
