package io.lockbench.domain.workload.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request template, with its compiled outcomes and captures. */
public record HttpStep(RequestTemplate template, ResponseClassifier classifier, List<CompiledCapture> captures) {
    /** {@code sharedOutcomes} is null for a step that is not part of an operation. */
    public static HttpStep compileStep(
            RequestTemplate template, @Nullable Outcomes sharedOutcomes, ServiceVariables variables) {
        return new HttpStep(
                template,
                new ResponseClassifier(template.outcomes(), sharedOutcomes),
                template.capture().entrySet().stream()
                        .map(entry -> new CompiledCapture(
                                entry.getKey(), variables.getIndex(entry.getKey()), entry.getValue()))
                        .toList());
    }

    /** Returns whether only its own {@code placed} entries mean success, because they test the content. */
    boolean requiresListedSuccess() {
        Outcomes own = template.outcomes();
        return own != null && own.readsContent(own.placed());
    }

    boolean canWrite() {
        return template.canWrite();
    }

    /** Stores the captured values in {@code values}. Returns the first capture that matched nothing, or null. */
    public @Nullable CompiledCapture captureValues(ServiceResponse response, @Nullable Object[] values) {
        CompiledCapture firstUnmatched = null;
        for (CompiledCapture capture : captures) {
            if (!capture.captureValue(response, values) && firstUnmatched == null) {
                firstUnmatched = capture;
            }
        }
        return firstUnmatched;
    }
}
