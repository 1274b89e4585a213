package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.EvidenceGap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A variant as the status and a comparison judge it. In a rate search, it covers all rates of one variant.
 *
 * @param row in a search, the row of the best rate, or else of the rate that ended the search
 * @param audit in a search, merged over all rates
 * @param capacity null unless the run is a search
 */
public record VariantOutcome(
        String name,
        VariantSummary row,
        Audit audit,
        boolean violationExpected,
        @Nullable Capacity capacity) {
    static VariantOutcome of(VariantSummary row, List<Expectation> expectations) {
        boolean violationExpected = !row.getVariant().isDeclaredSafe()
                || expectations.stream().anyMatch(expectation -> expectation.expectsViolationBy(row.getName()));
        return new VariantOutcome(row.getName(), row, row.getAudits().getMergedAudit(), violationExpected, null);
    }

    static VariantOutcome of(Capacity capacity) {
        VariantSummary judgedRow = capacity.best() != null ? capacity.best() : requireNonNull(capacity.ceiling());
        // Other rates add evidence. Their failures do not count, because the search overloads the target on purpose.
        Audit audit = Audit.mergeAudits(capacity.rows().stream()
                .map(row -> row.getName().equals(judgedRow.getName())
                        ? row.getAudits().getMergedAudit()
                        : removeOverloadGaps(row.getAudits().getMergedAudit()))
                .toList());
        return new VariantOutcome(
                capacity.name(), judgedRow, audit, !judgedRow.getVariant().isDeclaredSafe(), capacity);
    }

    private static Audit removeOverloadGaps(Audit audit) {
        return audit.withGaps(
                audit.gaps().stream().filter(EvidenceGap::indicatesNoContention).toList());
    }

    public AuditVerdict getAuditVerdict() {
        return row.getAudits().hasViolations() ? AuditVerdict.FAIL : audit.getVerdict();
    }

    Optional<Finding> findAuditProblem() {
        return switch (getAuditVerdict()) {
            case FAIL ->
                Optional.of(new RunFinding.AuditFailed(
                        row.getName(),
                        !violationExpected
                                && !row.getVariant().settings().workload().isUserCode(),
                        row.getAudits().getMergedAudit().violations(),
                        row.getAudits().getFailedAudits().getFirst()));
            case INCONCLUSIVE ->
                Optional.of(new RunFinding.AuditInconclusive(name, audit.gaps(), audit.listUnracedOperationNames()));
            case PASS, NONE -> Optional.empty();
        };
    }
}
