package io.lockbench.domain.analysis;

import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.metrics.Writes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A reason why a variant cannot be recommended. */
public enum Exclusion {
    FAILED_AUDIT,
    UNSAFE_BY_DESIGN,
    NOT_MEASURED,
    /** Its backlog grew in an open loop. */
    BACKLOG,
    /** Over 1% of its orders, its reads or one operation's requests failed. */
    FAILURES,
    /** It had more deadlocks than orders, so it works only through retries. */
    DEADLOCKS,
    INCONCLUSIVE_AUDIT,
    NOT_AUDITED;

    static Optional<Exclusion> findExclusion(VariantSummary row) {
        return Stream.of(values()).filter(exclusion -> exclusion.appliesTo(row)).findFirst();
    }

    public boolean appliesTo(VariantSummary row) {
        return switch (this) {
            case FAILED_AUDIT -> row.getAudits().hasViolations();
            case UNSAFE_BY_DESIGN -> !row.getVariant().isDeclaredSafe();
            case NOT_MEASURED -> row.getTrialCount() == 0;
            case BACKLOG -> Backlog.hasGrown(row);
            case FAILURES -> !Failures.findExceededBounds(row, List.of()).isEmpty();
            case DEADLOCKS -> row.countKnownDeadlocks() > row.sumWrites(Writes::offered);
            case INCONCLUSIVE_AUDIT -> row.getAudits().getVerdict() == AuditVerdict.INCONCLUSIVE;
            case NOT_AUDITED -> row.getAudits().getVerdict() == AuditVerdict.NONE;
        };
    }
}
