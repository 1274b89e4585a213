package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.Coverage;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.invariant.AuditVerdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An exploration with its status and findings. Every report of it is rendered from this. */
public record ExplorationAssessment(
        Result result,
        List<ExplorationRow> rows,
        RunStatus status,
        List<Finding> findings,
        List<Expectation.Check> checks)
        implements RunAssessment {

    static ExplorationAssessment of(Result result) {
        List<Variant> variants = result.scenario().variants();
        List<ExplorationRow> rows = IntStream.range(0, result.listExplorations().size())
                .mapToObj(index -> new ExplorationRow(
                        variants.get(index),
                        result.listExplorations().get(index),
                        variants.size() > 1 || isReplay(result)))
                .toList();
        List<Expectation> expectations = Expectation.parseAll(result.scenario());
        boolean finished = result.state() == Result.State.FINISHED;
        List<Expectation.Check> checks = finished
                ? expectations.stream()
                        .map(expectation -> expectation.evaluateRows(rows))
                        .toList()
                : List.of();
        List<Gate> gates = new ArrayList<>();
        gates.add(
                finished
                        ? Gate.createPassed(Gate.Kind.MEASUREMENT, "")
                        : new Gate(
                                Gate.Kind.MEASUREMENT,
                                "",
                                Gate.Outcome.UNDECIDED,
                                List.of(new ExplorationFinding.Unfinished(result.state(), result.error()))));
        for (ExplorationRow row : rows) {
            Gate.Outcome outcome = judgeRow(row, expectations);
            gates.add(new Gate(
                    Gate.Kind.AUDIT,
                    row.getName(),
                    outcome,
                    List.of(new ExplorationFinding.VariantVerdict(row, outcome == Gate.Outcome.SKIPPED))));
            Coverage coverage = row.exploration().coverage();
            if (row.exploration().getVerdict() == AuditVerdict.PASS
                    && !(coverage.untestedBranches().isEmpty()
                            && coverage.unplacedOperations().isEmpty())) {
                gates.add(new Gate(
                        Gate.Kind.BRANCHES,
                        row.getName(),
                        Gate.Outcome.SKIPPED,
                        List.of(new ExplorationFinding.Untested(row))));
            }
        }
        checks.forEach(check -> gates.add(Gates.evaluateCheck(check)));
        RunStatus status = RunStatus.of(result.state(), gates);
        return new ExplorationAssessment(result, rows, status, listFindings(rows, status), checks);
    }

    private static boolean isReplay(Result result) {
        return result.listExplorations().stream()
                .anyMatch(exploration -> exploration.state() == Exploration.State.REPLAYED);
    }

    private static Gate.Outcome judgeRow(ExplorationRow row, List<Expectation> expectations) {
        String name = row.getName();
        return switch (row.exploration().getVerdict()) {
            case PASS -> Gate.Outcome.PASSED;
            case FAIL -> {
                String column =
                        row.exploration().counts().violating() > 0 ? "violating_schedules" : "deadlock_schedules";
                boolean isExpected = !row.variant().isDeclaredSafe()
                        || expectations.stream().anyMatch(expectation -> expectation.expectsNonZero(name, column));
                yield isExpected ? Gate.Outcome.SKIPPED : Gate.Outcome.FAILED;
            }
            case INCONCLUSIVE, NONE ->
                expectations.stream().anyMatch(expectation -> expectation.expectsInconclusiveAuditOf(name))
                        ? Gate.Outcome.SKIPPED
                        : Gate.Outcome.UNDECIDED;
        };
    }

    private static List<Finding> listFindings(List<ExplorationRow> rows, RunStatus status) {
        return Stream.of(
                        status.getFindings(Gate.Outcome.FAILED),
                        status.getFindings(Gate.Outcome.UNDECIDED),
                        rows.size() > 1
                                ? List.of(new ExplorationFinding.Overview(
                                        rows, status.grade() == RunStatus.Grade.AS_EXPECTED))
                                : List.<Finding>of(),
                        status.gates().stream()
                                .filter(gate -> gate.kind() == Gate.Kind.AUDIT)
                                .flatMap(gate -> gate.findings().stream())
                                .toList(),
                        status.getFindings(Gate.Outcome.SKIPPED))
                .<Finding>flatMap(List::stream)
                .distinct()
                .toList();
    }
}
