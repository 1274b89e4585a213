package io.lockbench.domain.analysis;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.lockbench.domain.Durations;
import io.lockbench.domain.experiment.Plan;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.history.OutcomeLog;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The state of the rate search for one variant.
 *
 * @param best the highest rate that meets the limits and is below every rate that violates them
 * @param ceiling the lowest rate that violates the limits
 * @param rows every rate that was tried, in ascending order
 */
public record Capacity(
        String name,
        @Nullable VariantSummary best,
        @Nullable VariantSummary ceiling,
        List<VariantSummary> rows,
        Scenario scenario) {
    /** The search ends when the ratio of {@code ceiling} to {@code best} is at most this value. */
    private static final double CONVERGENCE_RATIO = 1.06;

    private static final double MIN_RATE = 1;
    private static final double MAX_RATE = 1_000_000;

    public static List<Capacity> createAll(Scenario scenario, List<VariantSummary> rows) {
        Map<String, List<VariantSummary>> rowsByName = rows.stream()
                .filter(row -> scenario.isSearch()
                        && (row.getTrialCount() + row.getInvalidations().size() > 0
                                || row.getAudits().hasViolations()))
                .collect(groupingBy(
                        row -> row.getVariant().getNameWithout(Variant.RATE), LinkedHashMap::new, Collectors.toList()));
        return rowsByName.entrySet().stream()
                .map(group -> of(
                        group.getKey(),
                        group.getValue().stream()
                                .sorted(comparingDouble(Capacity::getRate))
                                .toList(),
                        scenario))
                .toList();
    }

    private static Capacity of(String name, List<VariantSummary> rows, Scenario scenario) {
        // A race detected at one rate is also possible at other rates, so no rate is safe.
        Optional<VariantSummary> violatingRow =
                rows.stream().filter(row -> row.getAudits().hasViolations()).findFirst();
        if (violatingRow.isPresent()) {
            return new Capacity(name, null, violatingRow.get(), rows, scenario);
        }
        int passedCount = (int) rows.stream()
                .takeWhile(row -> RateLimits.findViolation(row, scenario).isEmpty())
                .count();
        return new Capacity(
                name,
                passedCount == 0 ? null : rows.get(passedCount - 1),
                passedCount < rows.size() ? rows.get(passedCount) : null,
                rows,
                scenario);
    }

    public static double getRate(VariantSummary row) {
        return requireNonNull(row.getVariant().settings().storm().rate());
    }

    /**
     * Returns the next step: doubles or halves the rate until it is bracketed, bisects, repeats the ceiling once, then
     * repeats the best rate.
     */
    public Optional<Plan.Step> findNextStep() {
        if (isAborted()) {
            return Optional.empty();
        }
        if (best == null) {
            VariantSummary lowest = requireNonNull(ceiling);
            double halfRate = getRate(lowest) / 2;
            boolean isExhausted = lowest.getAudits().hasViolations()
                    || halfRate < MIN_RATE
                    || halfRate
                                    * Durations.toSeconds(lowest.getVariant()
                                            .settings()
                                            .storm()
                                            .getLength())
                            < 1;
            return isExhausted ? Optional.empty() : createStepAtRate(lowest, halfRate);
        }
        double maxRate = Math.min(
                MAX_RATE,
                0.99
                        * OutcomeLog.MAX_INVOCATION_COUNT
                        / Durations.toSeconds(
                                best.getVariant().settings().storm().getLength()));
        if (ceiling == null
                ? getRate(best) * CONVERGENCE_RATIO < maxRate
                : getRate(best) * CONVERGENCE_RATIO < getRate(ceiling)) {
            return createStepAtRate(
                    best,
                    ceiling == null
                            ? Math.min(maxRate, 2 * getRate(best))
                            : Math.sqrt(getRate(best) * getRate(ceiling)));
        }
        // A CPU disturbance is detected only by comparison with another trial at the same rate.
        if (ceiling != null
                && ceiling.getTrialCount() == 1
                && ceiling.getInvalidations().isEmpty()
                && ceiling.getVariant().settings().workload().canReset()) {
            return Optional.of(new Plan.Step(ceiling.getVariant(), 2));
        }
        return findConfirmedRow().isPresent()
                ? Optional.empty()
                : Optional.of(new Plan.Step(best.getVariant(), best.getTrialCount() + 1));
    }

    private static Optional<Plan.Step> createStepAtRate(VariantSummary template, double rate) {
        return Optional.of(new Plan.Step(
                template.getVariant().withRate(new BigDecimal(rate, new MathContext(3)).doubleValue()), 1));
    }

    /** Returns the row of the best rate if all its repeats have run. */
    public Optional<VariantSummary> findConfirmedRow() {
        return Optional.ofNullable(best).filter(row -> row.getTrialCount() >= scenario.repeats() && !isAborted());
    }

    /** Returns the reason why {@code ceiling} was rejected, if there is a ceiling. */
    Optional<LimitViolation> findCeilingViolation() {
        return Optional.ofNullable(ceiling).flatMap(row -> RateLimits.findViolation(row, scenario));
    }

    /** Returns whether the search stopped for a reason that says nothing about the capacity. */
    boolean isAborted() {
        return findCeilingViolation()
                .filter(violation -> violation instanceof LimitViolation.StockExhausted
                        || violation instanceof LimitViolation.OnlyErrors)
                .isPresent();
    }

    CapacityFinding toFinding() {
        CapacityFinding.Ceiling rejectedRate = ceiling == null
                ? null
                : new CapacityFinding.Ceiling(
                        getRate(ceiling), findCeilingViolation().orElseThrow());
        if (isAborted()) {
            return new CapacityFinding.Aborted(name, best == null ? null : getRate(best), requireNonNull(rejectedRate));
        }
        return findConfirmedRow()
                .<CapacityFinding>map(row -> new CapacityFinding.SustainedRate(
                        name,
                        getRate(row),
                        row.getTrialCount(),
                        row.getVariant().isDeclaredSafe(),
                        !row.getAudits().getMergedAudit().checked().isEmpty(),
                        rejectedRate))
                .orElseGet(() -> new CapacityFinding.NoSafeRate(name, rejectedRate));
    }
}
