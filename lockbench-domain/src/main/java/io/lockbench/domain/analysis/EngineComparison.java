package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.AuditVerdict;
import java.util.ArrayList;
import java.util.List;

/** Compares the audits of variants that differ only in {@code database.engine}. */
final class EngineComparison {
    private static final String ENGINE_KEY = "database.engine";

    private EngineComparison() {}

    /** Skips built-in strategies, whose safety is declared: a pass of an unsafe one means that no race occurred. */
    static List<RankingFinding> createFindings(List<VariantSummary> rows) {
        List<RankingFinding> findings = new ArrayList<>();
        for (Variant failed : listUserVariants(rows, AuditVerdict.FAIL)) {
            String name = failed.getNameWithout(ENGINE_KEY);
            listUserVariants(rows, AuditVerdict.PASS).stream()
                    .filter(passed -> passed.getNameWithout(ENGINE_KEY).equals(name))
                    .forEach(passed -> findings.add(new RankingFinding.EnginesDisagree(
                            name,
                            failed.settings().getEngine(),
                            passed.settings().getEngine())));
        }
        return findings;
    }

    private static List<Variant> listUserVariants(List<VariantSummary> rows, AuditVerdict verdict) {
        return rows.stream()
                .filter(row -> row.getAudits().getVerdict() == verdict)
                .map(VariantSummary::getVariant)
                .filter(variant -> variant.settings().workload().isUserCode())
                .toList();
    }
}
