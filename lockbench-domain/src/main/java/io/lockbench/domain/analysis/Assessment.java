package io.lockbench.domain.analysis;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A result with its computed metrics, status, findings and diagnoses. Every report is rendered from it.
 *
 * @param findings in descending order of importance
 */
public record Assessment(
        Result result,
        List<VariantSummary> rows,
        List<VariantOutcome> outcomes,
        RunStatus status,
        List<Finding> findings,
        List<Diagnosis> diagnoses,
        List<Expectation.Check> checks)
        implements RunAssessment {
    /** Throws {@link InvalidInputException} for an exploration. */
    public static Assessment of(Result result) {
        if (result.isExploration()) {
            throw new InvalidInputException("the run of %s is an exploration, which has no measurements to compare"
                    .formatted(result.scenario().name()));
        }
        Scenario scenario = result.scenario();
        List<VariantSummary> rows = VariantSummary.summarizeVariants(result);
        List<Expectation> expectations = Expectation.parseAll(scenario);
        List<VariantOutcome> outcomes = scenario.isSearch()
                ? Capacity.createAll(scenario, rows).stream()
                        .map(VariantOutcome::of)
                        .toList()
                : rows.stream().map(row -> VariantOutcome.of(row, expectations)).toList();

        List<Expectation.Check> checks = result.state() == Result.State.FINISHED
                ? expectations.stream()
                        .map(expectation -> expectation.evaluateRows(rows))
                        .toList()
                : List.of();
        RunStatus status = RunStatus.of(result.state(), Gates.evaluateGates(result, outcomes, expectations, checks));
        return new Assessment(
                result,
                rows,
                outcomes,
                status,
                Verdict.createFindings(result, rows, outcomes, status),
                Diagnosis.diagnoseVariants(scenario, rows),
                checks);
    }

    /** Returns the state of each variant's rate search. It is empty unless the run is a search. */
    public List<Capacity> getCapacities() {
        return outcomes.stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.capacity()))
                .toList();
    }

    /** Returns why a search rejects the rate of {@code row}. It is empty unless a search has tried that rate. */
    public Optional<LimitViolation> findLimitViolation(VariantSummary row) {
        return getCapacities().stream().anyMatch(capacity -> capacity.rows().contains(row))
                ? RateLimits.findViolation(row, result.scenario())
                : Optional.empty();
    }

    public boolean isRecommended(VariantSummary row) {
        return findings.stream()
                .anyMatch(finding -> finding instanceof RankingFinding.Recommended recommended
                        && recommended.best().name().equals(row.getName()));
    }
}
