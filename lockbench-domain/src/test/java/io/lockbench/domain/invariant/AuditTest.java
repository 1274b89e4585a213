package io.lockbench.domain.invariant;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
    private static final Race RACE = new Race(1, 9, new Race.Side(1, 0, 0), new Race.Side(2, 0, 0));

    private static Audit createFailedAudit(Rule rule, int violationCount) {
        ViolationCollector collector = new ViolationCollector();
        for (int orderId = 1; orderId <= violationCount; orderId++) {
            collector.addViolation(rule, 1, new Counterexample.MissingOrder(orderId));
        }
        return new Audit(List.of(rule), 10, 1, collector.getViolations(), RACE, List.of(), List.of(), Map.of());
    }

    @Test
    void retainsThreeCounterexamplesAndCountsAll() {
        Violation violation =
                createFailedAudit(Rule.NO_OVERSELL, 5).violations().getFirst();

        assertThat(violation.count()).isEqualTo(5);
        assertThat(violation.counterexamples()).hasSize(3);
    }

    @Test
    void mergeSumsEachRuleSeparately() {
        Audit merged = Audit.mergeAudits(List.of(
                Audit.of(List.of(), List.of()),
                createFailedAudit(Rule.NO_OVERSELL, 2),
                createFailedAudit(Rule.NO_OVERSELL, 3),
                createFailedAudit(Rule.NO_LOST_UPDATE, 1)));

        assertThat(merged.countViolations(Rule.NO_OVERSELL)).isEqualTo(5);
        assertThat(merged)
                .extracting(Audit::storedOrders, Audit::unknownStored, Audit::race)
                .containsExactly(30L, 3L, RACE);
    }

    @Test
    void violationTakesPrecedenceOverEvidenceGap() {
        assertThat(createFailedAudit(Rule.NO_OVERSELL, 1)
                        .withGap(EvidenceGap.NO_OVERLAP)
                        .getVerdict())
                .isEqualTo(AuditVerdict.FAIL);
        assertThat(Audit.of(List.of(), List.of())
                        .withGap(EvidenceGap.NO_OVERLAP)
                        .getVerdict())
                .isEqualTo(AuditVerdict.NONE);
    }

    @ParameterizedTest
    @CsvSource({
        "NO_OVERLAP, PASS",
        "NOTHING_PLACED, PASS",
        "STOCK_NOT_EXHAUSTED, PASS",
        "UNKNOWN_OUTCOMES, INCONCLUSIVE"
    })
    void mergeWithCompleteAuditRemovesGapsExceptUnknownOutcomes(EvidenceGap gap, AuditVerdict expectedVerdict) {
        Audit incomplete =
                new Audit(Rule.STOCK_RULES, 0, 0, List.of(), null, List.of(Rule.NO_OVERSELL), List.of(gap), Map.of());

        assertThat(Audit.mergeAudits(List.of(incomplete, incomplete)).gaps()).containsExactly(gap);
        assertThat(Audit.mergeAudits(List.of(incomplete, Audit.of(Rule.STOCK_RULES, List.of())))
                        .getVerdict())
                .isEqualTo(expectedVerdict);
    }

    @Test
    void eachOperationNeedsOverlapInSomeAudit() {
        Audit passed = Audit.of(Rule.STOCK_RULES, List.of());
        Audit unracedClaim = passed.withOperationRaces(Map.of("claim", false, "log", true));
        Audit refusedClaim = passed.withOperationRaces(Map.of("log", true));
        Audit unracedLog = passed.withOperationRaces(Map.of("claim", true, "log", false));

        Audit merged = Audit.mergeAudits(List.of(unracedClaim, refusedClaim));

        assertThat(merged.gaps()).containsExactly(EvidenceGap.NO_OPERATION_OVERLAP);
        assertThat(merged.listUnracedOperationNames()).containsExactly("claim");
        assertThat(Audit.mergeAudits(List.of(merged, unracedLog)).getVerdict()).isEqualTo(AuditVerdict.PASS);
    }
}
