package io.lockbench.domain.analysis;

import io.lockbench.domain.invariant.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One condition that a run must meet.
 *
 * @param subject the variant's name, or the expression of an expectation; empty for the whole run
 * @param rule null unless {@code kind} is {@code RULE}
 * @param findings the evidence for an outcome other than {@code PASSED}
 */
public record Gate(Kind kind, String subject, @Nullable Rule rule, Outcome outcome, List<Finding> findings) {
    /** What a gate requires. */
    public enum Kind {
        /** The run finished, and each variant has a valid trial. */
        MEASUREMENT,
        AUDIT,
        /** One rule of an audit was tested. */
        RULE,
        /** Each operation was placed at least once. */
        OPERATIONS,
        /** At most 1% of the requests failed, in total and per operation. */
        REQUESTS,
        /** Each branch of an explored operation was taken. */
        BRANCHES,
        SAFE_RATE,
        EXPECTATION
    }

    /** Whether a gate was met. */
    public enum Outcome {
        PASSED,
        FAILED,
        /** The run gave too little evidence to decide. */
        UNDECIDED,
        /** The run did not test it, and was not required to. */
        SKIPPED
    }

    /** Creates a gate that is not of the kind {@code RULE}. */
    Gate(Kind kind, String subject, Outcome outcome, List<Finding> findings) {
        this(kind, subject, null, outcome, findings);
    }

    static Gate createUntestedRule(String variantName, Rule rule, Finding finding) {
        return new Gate(Kind.RULE, variantName, rule, Outcome.SKIPPED, List.of(finding));
    }

    static Gate createPassed(Kind kind, String subject) {
        return new Gate(kind, subject, Outcome.PASSED, List.of());
    }
}
