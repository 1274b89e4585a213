package io.lockbench.domain.workload.service;

import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one HTTP operation. Its caller sends the current step and passes back what happened, so the caller
 * controls the interleaving. Not thread-safe.
 */
public final class HttpInterpreter {

    /** What the caller must do next. */
    public sealed interface Transition {}

    /** Send the current step, which is the one after the step that completed. */
    public record Advance() implements Transition {}

    /** Send the same step again after {@code delay}. */
    public record Repeat(Duration delay) implements Transition {}

    /** The operation has ended. */
    public record End(Reason reason) implements Transition {}

    /** The operation has ended with an unknown outcome, because a successful response lacks a captured value. */
    public record MissingCapture(CompiledCapture capture) implements Transition {}

    private final List<HttpStep> steps;
    private final @Nullable Object[] values;
    private int stepIndex;
    private boolean mayHaveWritten;

    /** Captures are stored in {@code values}, at the indexes of {@link ServiceVariables}. */
    public HttpInterpreter(List<HttpStep> steps, @Nullable Object[] values) {
        this.steps = steps;
        this.values = values;
    }

    public int getStepIndex() {
        return stepIndex;
    }

    public HttpStep getStep() {
        return steps.get(stepIndex);
    }

    public Transition acceptResponse(ServiceResponse response) {
        HttpStep step = getStep();
        Reason listedReason = step.classifier().findReason(response);
        RequestTemplate.Poll poll = step.template().poll();
        if (listedReason == null && poll != null) {
            return repeatStep(poll);
        }
        // A refusal may also have a value that a check needs.
        CompiledCapture unmatched = step.captureValues(response, values);
        Reason reason = listedReason != null ? listedReason : classifyUnlisted(response);
        if (reason != Reason.PLACED) {
            return endOperation(reason);
        }
        if (unmatched != null) {
            return new MissingCapture(unmatched);
        }
        if (isLastStep()) {
            return new End(Reason.PLACED);
        }
        mayHaveWritten |= step.canWrite();
        stepIndex++;
        return new Advance();
    }

    /** Among unlisted responses, only a 4xx proves that nothing was stored. 408 and 499 are a proxy's timeouts. */
    private Reason classifyUnlisted(ServiceResponse response) {
        if (response.isSuccess() && !isLastStep() && !getStep().requiresListedSuccess()) {
            return Reason.PLACED;
        }
        int status = response.getStatus();
        return status / 100 == 4 && status != 408 && status != 499 ? Reason.ERROR : Reason.UNLISTED_RESPONSE;
    }

    /** Handles a connection error. {@code wasSent} is false if the service cannot have received the request. */
    public Transition acceptError(boolean wasSent) {
        RequestTemplate.Poll poll = getStep().template().poll();
        if (poll != null) {
            return repeatStep(poll);
        }
        return endOperation(wasSent ? Reason.NO_ANSWER : Reason.ERROR);
    }

    private Repeat repeatStep(RequestTemplate.Poll poll) {
        mayHaveWritten |= getStep().canWrite();
        return new Repeat(poll.every());
    }

    /** Ends the operation at the current step, whose own outcome is {@code stepReason}. */
    public End endOperation(Reason stepReason) {
        return new End(
                switch (stepReason.getStatus()) {
                    case FAILED -> mayHaveWritten ? Reason.FAILED_AFTER_COMMIT : stepReason;
                    // The last step may write even if it is a GET.
                    case UNKNOWN -> mayHaveWritten || getStep().canWrite() || isLastStep() ? stepReason : Reason.ERROR;
                    case PLACED, SOLD_OUT, REJECTED -> stepReason;
                });
    }

    private boolean isLastStep() {
        return stepIndex == steps.size() - 1;
    }
}
