package io.lockbench.domain.analysis;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.Deployment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Derives the findings of a run: those that decide its status, then the recommendation, then the other problems. */
final class Verdict {
    /** Kernel CPU use under heavy disk and loopback I/O stays well below this share. */
    private static final double MAX_OTHER_CPU_SHARE = 0.25;

    private static final int MAX_DETAILED_VARIANT_COUNT = 8;

    private Verdict() {}

    static List<Finding> createFindings(
            Result result, List<VariantSummary> rows, List<VariantOutcome> outcomes, RunStatus status) {
        Set<Finding> findings = new LinkedHashSet<>();
        List<Finding> failures = status.getFindings(Gate.Outcome.FAILED);
        // A busy machine can distort any measurement, but does not explain a violation or failed requests.
        failures.stream()
                .filter(finding -> finding instanceof RunFinding.AuditFailed
                        || finding instanceof RunFinding.RequestsFailed
                        || finding instanceof RunFinding.OperationsFailed)
                .forEach(findings::add);
        boolean hasExternalTarget = hasExternalTarget(result, rows);
        if (!hasExternalTarget) {
            findBusyMachine(rows).ifPresent(findings::add);
        }
        findings.addAll(failures);
        List<Finding> undecided = status.getFindings(Gate.Outcome.UNDECIDED);
        if (failures.isEmpty()) {
            findings.addAll(undecided);
        }
        if (!result.scenario().isSearch()) {
            findSaturatedMachine(rows).ifPresent(findings::add);
        }
        List<Finding> conclusions =
                result.state() == Result.State.FINISHED ? createConclusions(result, rows, outcomes) : List.of();
        conclusions.stream()
                .filter(finding -> !(finding instanceof FaultFinding.Recovery))
                .forEach(findings::add);
        findings.addAll(undecided);
        findUnauditedVariants(outcomes).ifPresent(findings::add);
        outcomes.forEach(outcome -> outcome.findAuditProblem()
                .or(() -> findUntriggeredRace(outcome))
                .ifPresent(findings::add));
        findings.addAll(findUntestedOperations(outcomes));
        findUnrepeatedFeeds(outcomes).ifPresent(findings::add);
        MemoryStateSuspicion.findSuspectVariants(result).ifPresent(findings::add);
        findings.addAll(conclusions);
        if (findings.stream().noneMatch(RankingFinding.SingleVariantPassed.class::isInstance)) {
            findDeadlocks(rows).ifPresent(findings::add);
        }
        findings.addAll(findFailedRequests(rows));
        rows.forEach(row -> findToleratedError(row).ifPresent(findings::add));
        findReadStalls(rows).ifPresent(findings::add);
        findings.addAll(findUntestedRules(outcomes));
        findUnavailableActivity(rows).ifPresent(findings::add);
        rows.forEach(row -> findInvalidTrials(row).ifPresent(findings::add));
        findCpuUsage(rows, hasExternalTarget).ifPresent(findings::add);
        return List.copyOf(findings);
    }

    private static List<Finding> createConclusions(
            Result result, List<VariantSummary> rows, List<VariantOutcome> outcomes) {
        if (result.scenario().isSearch()) {
            return outcomes.stream()
                    .<Finding>map(outcome -> requireNonNull(outcome.capacity()).toFinding())
                    .toList();
        }
        Map<Boolean, List<VariantSummary>> rowsByFaultFree = rows.stream()
                .collect(Collectors.partitioningBy(
                        row -> row.getVariant().settings().faults().isEmpty()));
        List<Finding> conclusions = new ArrayList<>(EngineComparison.createFindings(rows));
        conclusions.addAll(Recommendation.createFindings(requireNonNull(rowsByFaultFree.get(true))));
        conclusions.addAll(FaultVerdict.createFindings(requireNonNull(rowsByFaultFree.get(false))));
        return List.copyOf(conclusions);
    }

    private static Optional<Finding> findUntriggeredRace(VariantOutcome outcome) {
        Variant variant = outcome.row().getVariant();
        return outcome.getAuditVerdict() == AuditVerdict.PASS
                        && !variant.isDeclaredSafe()
                        && variant.settings().faults().isEmpty()
                ? Optional.of(new RunFinding.RaceNotTriggered(
                        outcome.name(), variant.settings().workload().isUserCode()))
                : Optional.empty();
    }

    static Optional<Finding> findUnauditedVariants(List<VariantOutcome> outcomes) {
        List<String> names = outcomes.stream()
                .filter(outcome -> outcome.getAuditVerdict() == AuditVerdict.NONE
                        && outcome.row().getTrialCount() > 0)
                .map(VariantOutcome::name)
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(new RunFinding.UnauditedVariants(
                        names, !getStandardRules(outcomes).isEmpty()));
    }

    private static List<Rule> getStandardRules(List<VariantOutcome> outcomes) {
        return outcomes.isEmpty()
                ? List.of()
                : outcomes.getFirst().row().getVariant().settings().workload().getStandardRules();
    }

    private static List<Finding> findUntestedRules(List<VariantOutcome> outcomes) {
        List<Audit> audits = outcomes.stream()
                .map(VariantOutcome::audit)
                .filter(audit -> !audit.checked().isEmpty())
                .toList();
        List<Rule> unchecked = getStandardRules(outcomes).stream()
                .filter(rule ->
                        audits.stream().anyMatch(audit -> !audit.checked().contains(rule)))
                .toList();
        List<Rule> untested = getStandardRules(outcomes).stream()
                .filter(rule -> audits.stream()
                        .anyMatch(audit ->
                                !audit.hasViolations() && audit.untested().contains(rule)))
                .toList();
        List<Finding> findings = new ArrayList<>();
        if (!unchecked.isEmpty()) {
            findings.add(new RunFinding.UncheckedRules(unchecked));
        }
        if (!untested.isEmpty()) {
            findings.add(new RunFinding.UntestedRules(untested));
        }
        return findings;
    }

    /** A feed is sequential by default, so a racy limit per user can pass unnoticed. */
    private static Optional<Finding> findUnrepeatedFeeds(List<VariantOutcome> outcomes) {
        List<String> names = outcomes.stream()
                .filter(outcome -> outcome.getAuditVerdict() == AuditVerdict.PASS
                        && outcome.audit().checked().contains(Rule.CHECKS_HOLD))
                .flatMap(
                        outcome -> outcome.row().getVariant().settings().workload().getParameters().entrySet().stream())
                .filter(parameter -> parameter.getValue().canRunOut())
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.UnrepeatedFeeds(names));
    }

    /** Variants with the same untested operations share a finding. The audit covers a variant's only operation. */
    static List<Finding> findUntestedOperations(List<VariantOutcome> outcomes) {
        record Untested(List<String> unsentNames, List<String> unplacedNames) {}
        Map<Untested, List<String>> variantNames = new LinkedHashMap<>();
        for (VariantOutcome outcome : outcomes) {
            List<OperationSummary> operations =
                    outcome.row().includeInvalidTrials().getOperations();
            List<String> unsentNames = new ArrayList<>();
            List<String> unplacedNames = new ArrayList<>();
            operations.stream()
                    .filter(operation -> operation.countByStatus(Status.PLACED) == 0)
                    .forEach(operation ->
                            (operation.countOutcomes() == 0 ? unsentNames : unplacedNames).add(operation.name()));
            if (operations.size() > 1 && !(unsentNames.isEmpty() && unplacedNames.isEmpty())) {
                variantNames
                        .computeIfAbsent(new Untested(unsentNames, unplacedNames), _ -> new ArrayList<>())
                        .add(outcome.name());
            }
        }
        return variantNames.entrySet().stream()
                .<Finding>map(entry -> new RunFinding.UntestedOperations(
                        entry.getValue(),
                        entry.getKey().unsentNames(),
                        entry.getKey().unplacedNames()))
                .toList();
    }

    private static List<? extends Finding> findFailedRequests(List<VariantSummary> rows) {
        List<RunFinding.RequestsFailed> failures = rows.stream()
                .filter(row -> !Failures.hasOnlyErrors(row))
                .flatMap(row -> Failures.summarizeFailures(row).stream())
                .toList();
        return failures.size() <= MAX_DETAILED_VARIANT_COUNT
                ? failures
                : List.of(new RunFinding.ManyVariantsFailed(failures.size()));
    }

    private static Optional<Finding> findToleratedError(VariantSummary row) {
        return row.getErrors().listToleratedErrors().stream()
                .findFirst()
                .map(error -> new RunFinding.ErrorTolerated(row.getName(), error));
    }

    private static Optional<Finding> findDeadlocks(List<VariantSummary> rows) {
        Map<String, Long> countsByVariant = new LinkedHashMap<>();
        rows.stream()
                .filter(row -> row.countKnownDeadlocks() > 0)
                .forEach(row -> countsByVariant.put(row.getName(), row.countKnownDeadlocks()));
        return countsByVariant.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.Deadlocked(countsByVariant));
    }

    private static Optional<Finding> findReadStalls(List<VariantSummary> rows) {
        List<RunFinding.ReadStall> stalls = rows.stream()
                .filter(row -> row.getReads().hasStalled())
                .map(row -> new RunFinding.ReadStall(
                        row.getName(), row.getReads().getP95(), row.getReads().getIdleP95()))
                .toList();
        return stalls.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.ReadsStalled(stalls));
    }

    private static Optional<Finding> findUnavailableActivity(List<VariantSummary> rows) {
        List<Visibility> unavailable = rows.stream()
                .flatMap(row -> row.getActivity().listUnavailable().stream())
                .distinct()
                .sorted()
                .toList();
        return unavailable.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.ActivityUnavailable(unavailable));
    }

    static Optional<Finding> findInvalidTrials(VariantSummary row) {
        List<Invalidation> reasons = row.getInvalidations();
        return reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(new RunFinding.InvalidTrials(
                        row.getName(), reasons.size(), reasons.getFirst(), row.getTrialCount()));
    }

    /** A local target that LockBench did not start is counted under other processes. */
    private static boolean hasExternalTarget(Result result, List<VariantSummary> rows) {
        return rows.stream().anyMatch(row -> row.getCpuUse().mayIncludeTarget())
                || result.scenario().getWorkload().findUrl().isPresent()
                || result.environment().containsKey("instances");
    }

    /** The CPU time of a process that a fault kills counts under other processes, so such variants are skipped. */
    private static Optional<Finding> findBusyMachine(List<VariantSummary> rows) {
        List<RunFinding.CpuContention> variants = rows.stream()
                .filter(row -> row.getCpuUse().getOthersShare() > MAX_OTHER_CPU_SHARE
                        && row.getVariant().settings().faults().isEmpty())
                .map(row -> new RunFinding.CpuContention(
                        row.getName(), row.getCpuUse().getOthersShare()))
                .toList();
        return variants.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.MachineBusy(variants));
    }

    /** A closed loop is skipped, because it saturates the CPU on purpose. */
    private static Optional<Finding> findSaturatedMachine(List<VariantSummary> rows) {
        List<String> names = rows.stream()
                .filter(row -> row.getVariant().settings().storm().toLoadSpec() instanceof LoadSpec.OpenLoop
                        && row.getAudits().getVerdict() == AuditVerdict.PASS
                        && Cause.SATURATED_MACHINE.findSymptom(row).isPresent()
                        && !Recommendation.isLimitedByHold(row.getVariant())
                        && (row.getReads().hasStalled() || Backlog.hasGrown(row)))
                .map(VariantSummary::getName)
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.MachineSaturated(names));
    }

    private static Optional<Finding> findCpuUsage(List<VariantSummary> rows, boolean hasExternalTarget) {
        CpuUse cpu = rows.stream().map(VariantSummary::getCpuUse).reduce(CpuUse.NONE, CpuUse::plus);
        if (cpu.available() == 0) {
            return Optional.empty();
        }
        boolean hasInProcessTarget =
                rows.stream().anyMatch(row -> row.getVariant().settings().getVia() == Deployment.Via.DIRECT);
        Double maxLagP99Millis = rows.stream()
                .map(row -> row.getLag().getPercentileMillis(99).toComparableValue())
                .filter(Double::isFinite)
                .max(Double::compare)
                .orElse(null);
        return Optional.of(new RunFinding.CpuUsage(
                cpu.getOthersShare(),
                hasExternalTarget,
                new RunFinding.GeneratorUsage(cpu.getGeneratorShare(), hasInProcessTarget, maxLagP99Millis)));
    }
}
