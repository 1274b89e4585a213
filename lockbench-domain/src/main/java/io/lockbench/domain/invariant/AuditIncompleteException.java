package io.lockbench.domain.invariant;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** An audit failed before completion. The violations that it had already found still count. */
public final class AuditIncompleteException extends RuntimeException {
    private final transient Audit partialAudit;

    public AuditIncompleteException(Audit partialAudit, RuntimeException cause) {
        super(cause.getMessage(), cause);
        this.partialAudit = partialAudit;
    }

    public RuntimeException getFailure() {
        return (RuntimeException) requireNonNull(getCause());
    }

    /** Returns the violations. No rule counts as checked unless it was violated, so the result is never a pass. */
    public Audit getPartialAudit() {
        List<Violation> violations = partialAudit.violations();
        return Audit.of(violations.stream().map(Violation::rule).toList(), violations);
    }

    /** Returns the violations that were found despite the failure. With none, throws the failure. */
    public List<Violation> getViolationsOrThrow() {
        if (!getPartialAudit().hasViolations()) {
            throw getFailure();
        }
        return getPartialAudit().violations();
    }
}
