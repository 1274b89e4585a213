package io.lockbench.domain.analysis;

import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Summarizes variants with injected faults by correctness instead of performance. */
final class FaultVerdict {
    private static final int MAX_DETAILED_VARIANT_COUNT = 8;

    private FaultVerdict() {}

    static List<FaultFinding> createFindings(List<VariantSummary> rows) {
        Map<String, List<VariantSummary>> rowsByName = rows.stream()
                .collect(groupingBy(
                        row -> row.getVariant().getNameWithout("faults"), LinkedHashMap::new, Collectors.toList()));
        List<String> safePassingNames = new ArrayList<>();
        List<String> unsafePassingNames = new ArrayList<>();
        rowsByName.forEach((name, group) -> {
            if (group.stream()
                    .allMatch(row -> row.getTrialCount() > 0 && row.getAudits().getVerdict() == AuditVerdict.PASS)) {
                (group.stream().allMatch(row -> row.getVariant().isDeclaredSafe())
                                ? safePassingNames
                                : unsafePassingNames)
                        .add(name);
            }
        });
        List<FaultFinding> findings = new ArrayList<>();
        if (!safePassingNames.isEmpty()) {
            findings.add(new FaultFinding.SafeVariantsPassed(safePassingNames));
        }
        if (!unsafePassingNames.isEmpty()) {
            findings.add(new FaultFinding.UnsafeVariantsPassed(unsafePassingNames));
        }
        if (rows.size() <= MAX_DETAILED_VARIANT_COUNT) {
            rows.stream()
                    .filter(row -> row.getTrialCount() > 0)
                    .map(FaultVerdict::summarizeRecovery)
                    .forEach(findings::add);
        }
        return findings;
    }

    private static FaultFinding summarizeRecovery(VariantSummary row) {
        FaultSummary faults = row.getFaults();
        long overlappingHolderCount =
                faults.getOverlappingHolders() instanceof MetricValue.Numeric count ? (long) count.value() : 0;
        return new FaultFinding.Recovery(
                row.getName(),
                faults.getRecoverySeconds(),
                overlappingHolderCount,
                row.countOrders(Status.UNKNOWN),
                row.getAudits().getMergedAudit().checked().contains(Rule.STORED_WAS_ACCEPTED)
                        ? row.getAudits().getMergedAudit().unknownStored()
                        : null);
    }
}
