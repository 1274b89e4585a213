package io.lockbench.domain.analysis;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cause and the variants that it affects, by descending severity.
 *
 * @param symptom the measurements of the first variant
 * @param advice a change to the code; null if the evidence supports none
 * @param remedy an unaffected variant of this run, or else a suggested fix; null if there is neither
 */
public record Diagnosis(
        Cause cause,
        List<String> variantNames,
        Symptom symptom,
        @Nullable Advice advice,
        @Nullable Remedy remedy) {
    /** Diagnoses {@code rows}. Variants with injected faults are skipped, because the cause is known. */
    static List<Diagnosis> diagnoseVariants(Scenario scenario, List<VariantSummary> rows) {
        List<VariantSummary> faultFreeRows = rows.stream()
                .filter(row -> row.getTrialCount() > 0
                        && row.getVariant().settings().faults().isEmpty())
                .toList();
        List<Diagnosis> diagnoses = new ArrayList<>();
        for (Cause cause : Cause.values()) {
            List<VariantSummary> affectedRows = faultFreeRows.stream()
                    .filter(row -> cause.findSymptom(row).isPresent())
                    .sorted(comparingDouble(row -> -cause.computeSeverity(row)))
                    .toList();

            Collection<List<VariantSummary>> groups = affectedRows.stream()
                    .collect(groupingBy(
                            row -> cause.namesStatements()
                                    ? List.of(
                                            row.getVariant().base(),
                                            row.getVariant().settings().getEngine())
                                    : List.of(),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .values();
            for (List<VariantSummary> group : groups) {
                VariantSummary worst = group.getFirst();
                Symptom symptom = cause.findSymptom(worst).orElseThrow();
                diagnoses.add(new Diagnosis(
                        cause,
                        group.stream().map(VariantSummary::getName).toList(),
                        symptom,
                        Advice.selectFor(symptom).orElse(null),
                        findUnaffectedVariant(cause, worst, faultFreeRows)
                                .or(() -> suggestFix(cause, worst.getVariant(), scenario))
                                .orElse(null)));
            }
        }
        return diagnoses;
    }

    /** Finds an eligible variant with the same load as {@code worst} that has neither the cause, a cause in the database, nor stalled reads. */
    private static Optional<Remedy> findUnaffectedVariant(
            Cause cause, VariantSummary worst, List<VariantSummary> rows) {
        List<Object> loadKey = Recommendation.createLoadKey(worst.getVariant().settings());
        return rows.stream()
                .filter(row -> Recommendation.createLoadKey(row.getVariant().settings())
                                .equals(loadKey)
                        && Exclusion.findExclusion(row).isEmpty()
                        && Stream.of(Cause.values())
                                .filter(other -> other == cause || other.namesStatements())
                                .allMatch(other -> other.findSymptom(row).isEmpty())
                        && !row.getReads().hasStalled())
                .filter(row -> cause != Cause.SATURATED_MACHINE
                        && (worst.getVariant().settings().getHold().isZero()
                                || row.getVariant().traits().holdConcurrency() == Traits.HoldConcurrency.EXCLUSIVE
                                || worst.getVariant().traits().holdConcurrency() != Traits.HoldConcurrency.EXCLUSIVE))
                .max(comparing((VariantSummary row) -> row.getVariant().traits().isSafeOn(2))
                        .thenComparingDouble(row -> row.getGoodput().value()))
                .map(row -> new Remedy.UnaffectedVariant(row.getName()));
    }

    private static Optional<Remedy> suggestFix(Cause cause, Variant variant, Scenario scenario) {
        Settings settings = variant.settings();
        List<String> assignments = switch (cause) {
            case EXHAUSTED_POOL ->
                List.of("pool.reads="
                        + (settings.workload().findPool().orElseThrow().reads() + 2));
            case EXHAUSTED_THREADS -> List.of("threads=virtual");
            case RETRY_STORM, STARVED_WRITERS ->
                settings.workload()
                        .findPool()
                        .map(pool -> List.of(
                                "admission.limit="
                                        + Math.min(settings.getStock().products(), pool.size()),
                                "admission.queue=10000"))
                        .orElse(List.of());
            case DEADLOCKS ->
                settings.workload().insertsBeforeUpdate() ? List.of("database.insert-first=false") : List.of();
            case POOL_DEADLOCK,
                    LEAKED_TRANSACTION,
                    LEAKED_LOCK,
                    METADATA_LOCK_QUEUE,
                    IDLE_TRANSACTION,
                    LOCK_WAITS,
                    SLOW_STATEMENT,
                    SATURATED_MACHINE,
                    UNEXPLAINED_STALL -> List.of();
        };
        if (assignments.isEmpty()) {
            return Optional.empty();
        }
        if (scenario.command().isEmpty()) {
            return Optional.of(new Remedy.ChangeSettings(assignments));
        }
        Stream<String> options = assignments.stream()
                .flatMap(assignment -> Stream.of("--set", "variants." + variant.base() + "." + assignment));
        return Optional.of(new Remedy.RunCommand(
                Stream.concat(scenario.command().stream(), options).toList()));
    }
}
