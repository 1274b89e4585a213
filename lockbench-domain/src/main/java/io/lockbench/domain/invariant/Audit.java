package io.lockbench.domain.invariant;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that were checked, and their violations.
 *
 * @param unknownStored the number of orders with an unknown outcome that were found to be stored
 * @param untested the checked rules that this load could not have violated
 * @param operationRaces for each of several operations that needs an overlap, whether it had one
 */
public record Audit(
        @JsonProperty("checked") List<Rule> checked,
        @JsonProperty("storedOrders") long storedOrders,
        @JsonProperty("unknownStored") long unknownStored,
        @JsonProperty("violations") List<Violation> violations,
        @JsonProperty("race") @Nullable Race race,

        @JsonProperty("untested") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Rule> untested,

        @JsonProperty("gaps") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<EvidenceGap> gaps,

        @JsonProperty("operationRaces") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Boolean> operationRaces) {
    public Audit {
        // Empty collections are omitted from the JSON form.
        untested = requireNonNullElse(untested, List.of());
        gaps = requireNonNullElse(gaps, List.of());
        operationRaces = requireNonNullElse(operationRaces, Map.of());
    }

    /** Creates an audit without counts of stored orders. */
    public static Audit of(List<Rule> checked, List<Violation> violations) {
        return new Audit(checked, 0, 0, violations, null, List.of(), List.of(), Map.of());
    }

    /** Returns a copy with {@code gap}, unless no rule was checked. */
    public Audit withGap(EvidenceGap gap) {
        return checked.isEmpty()
                ? this
                : withGaps(Stream.concat(gaps.stream(), Stream.of(gap)).sorted().toList());
    }

    public Audit withGaps(List<EvidenceGap> newGaps) {
        return new Audit(checked, storedOrders, unknownStored, violations, race, untested, newGaps, operationRaces);
    }

    /** Returns a copy with {@code races}, and with a gap if an operation had no overlap. */
    public Audit withOperationRaces(Map<String, Boolean> races) {
        Audit audit = new Audit(checked, storedOrders, unknownStored, violations, race, untested, gaps, races);
        return races.containsValue(false) ? audit.withGap(EvidenceGap.NO_OPERATION_OVERLAP) : audit;
    }

    public List<String> listUnracedOperationNames() {
        return operationRaces.entrySet().stream()
                .filter(entry -> !entry.getValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    public boolean hasViolations() {
        return !violations.isEmpty();
    }

    public AuditVerdict getVerdict() {
        if (hasViolations()) {
            return AuditVerdict.FAIL;
        }
        if (checked.isEmpty()) {
            return AuditVerdict.NONE;
        }
        return gaps.isEmpty() ? AuditVerdict.PASS : AuditVerdict.INCONCLUSIVE;
    }

    public long countViolations(Rule rule) {
        return violations.stream()
                .filter(violation -> violation.rule() == rule)
                .mapToLong(Violation::count)
                .sum();
    }

    /** Sums the violations. Evidence from one audit suffices, except that any audit can hide a violation. */
    public static Audit mergeAudits(List<Audit> audits) {
        Map<Rule, Violation> violations = new EnumMap<>(Rule.class);
        audits.forEach(audit ->
                audit.violations.forEach(violation -> violations.merge(violation.rule(), violation, Violation::plus)));
        List<Rule> checked = audits.stream()
                .flatMap(audit -> audit.checked.stream())
                .distinct()
                .toList();
        List<Rule> untested = checked.stream()
                .filter(rule -> audits.stream()
                        .allMatch(audit -> audit.untested.contains(rule) || !audit.checked.contains(rule)))
                .toList();
        List<EvidenceGap> gaps = audits.stream()
                .flatMap(audit -> audit.gaps.stream())
                .distinct()
                .sorted()
                .filter(gap -> gap != EvidenceGap.NO_OPERATION_OVERLAP)
                .filter(gap -> gap != EvidenceGap.STOCK_NOT_EXHAUSTED || untested.contains(Rule.NO_OVERSELL))
                .filter(gap -> !gap.indicatesNoContention() || audits.stream().allMatch(Audit::lacksContention))
                .toList();
        Map<String, Boolean> operationRaces = new LinkedHashMap<>();
        audits.forEach(audit ->
                audit.operationRaces.forEach((name, raced) -> operationRaces.merge(name, raced, Boolean::logicalOr)));
        return new Audit(
                        checked,
                        audits.stream().mapToLong(Audit::storedOrders).sum(),
                        audits.stream().mapToLong(Audit::unknownStored).sum(),
                        List.copyOf(violations.values()),
                        audits.stream()
                                .flatMap(audit -> Stream.ofNullable(audit.race()))
                                .findFirst()
                                .orElse(null),
                        untested,
                        gaps,
                        Map.of())
                .withOperationRaces(operationRaces);
    }

    private boolean lacksContention() {
        return checked.isEmpty() || gaps.stream().anyMatch(EvidenceGap::indicatesNoContention);
    }
}
