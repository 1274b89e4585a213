package io.lockbench.adapters.report;

import static io.lockbench.adapters.report.FindingFormatter.formatTruncatedList;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.TrialFormatter;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.RunFinding;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Formats a {@link RunFinding}. */
final class RunFindingFormatter {
    private static final int MAX_ERROR_SAMPLE_COUNT = 3;

    private RunFindingFormatter() {}

    static Paragraph formatFinding(RunFinding finding) {
        return switch (finding) {
            case RunFinding.Unfinished run ->
                Paragraph.of("The run %s after %s, so nothing is recommended.%s"
                        .formatted(
                                run.state() == Result.State.FAILED || run.state() == Result.State.SERVICE_EXITED
                                        ? "failed"
                                        : "was interrupted",
                                Formats.formatCount(run.trialCount(), "trial"),
                                run.error() == null ? "" : " The cause: " + run.error()));
            case RunFinding.RaceNotTriggered(var name, boolean userCode) ->
                Paragraph.of(name + " passed its audit, "
                        + (userCode
                                ? "although the scenario expects it to fail."
                                : "but is unsafe by design: this load did not trigger the race."));
            case RunFinding.AuditFailed audit ->
                AuditFormatter.formatFailedAudit(audit).withSubject(audit.variantName());
            case RunFinding.AuditInconclusive audit ->
                AuditFormatter.formatInconclusiveAudit(audit).withSubject(audit.variantName());
            case RunFinding.UnauditedVariants(var names, boolean hasStandardRules) ->
                Paragraph.of("Nothing was audited for %s, so correctness is unknown. Add %s."
                        .formatted(
                                formatTruncatedList(names),
                                hasStandardRules
                                        ? "service.checks, service.stock or service.order"
                                        : "sql.checks or a wrong-result step"));
            case RunFinding.UncheckedRules(var rules) -> Paragraph.of(AuditFormatter.formatUncheckedRules(rules));
            case RunFinding.UntestedRules(var rules) -> Paragraph.of(AuditFormatter.formatUntestedRules(rules));
            case RunFinding.ExpectationFailed(var check) -> Paragraph.of(FindingFormatter.formatFailedCheck(check));
            case RunFinding.OnlyErrors(var name, var sample) ->
                Paragraph.of("%s ended every order with an error, so its servers or their permissions are at fault%s."
                        .formatted(name, sample == null ? "" : ": " + sample.toMessage()));
            case RunFinding.ErrorTolerated(var name, var error) ->
                Paragraph.of("%s placed %s despite an error (%s)."
                        .formatted(
                                name,
                                Formats.formatCount(error.count(), "order"),
                                error.sample().toMessage()));
            case RunFinding.RequestsFailed failures -> formatFailures(failures).withSubject(failures.variantName());
            case RunFinding.OperationsFailed(var name, var operations) ->
                Paragraph.of("%s did not complete %s."
                        .formatted(
                                name,
                                formatTruncatedList(operations.stream()
                                        .map(RunFindingFormatter::formatOperationFailures)
                                        .toList())));
            case RunFinding.UnrepeatedFeeds(var names) ->
                Paragraph.of(
                        "No row of the feed %s was used twice, so a limit per row was not tested."
                                .formatted(formatTruncatedList(names)),
                        "To make requests share a row, set parameters.%s.pick: random.".formatted(names.getFirst()));
            case RunFinding.MemoryStateSuspected(var names) ->
                Paragraph.of(
                        "%s passed the first storm and failed every later one, which state in the service's memory can cause, because a restore does not reset it."
                                .formatted(formatTruncatedList(names)),
                        "To rule that out, set service.restart: true.");
            case RunFinding.UntestedOperations operations -> formatUntestedOperations(operations);
            case RunFinding.ManyVariantsFailed(int variantCount) ->
                Paragraph.of("Some orders or reads failed under %s; summary.csv has the counts."
                        .formatted(Formats.formatCount(variantCount, "variant")));
            case RunFinding.Deadlocked(var countsByVariant) ->
                Paragraph.of("Transactions deadlocked under %s."
                        .formatted(formatTruncatedList(countsByVariant.entrySet().stream()
                                .map(entry -> "%s (%s)"
                                        .formatted(entry.getKey(), Formats.formatCount(entry.getValue(), "deadlock")))
                                .toList())));
            case RunFinding.ReadsStalled(var stalls) ->
                Paragraph.of("Reads of an unrelated row stalled under %s."
                        .formatted(formatTruncatedList(stalls.stream()
                                .map(RunFindingFormatter::formatReadStall)
                                .toList())));
            case RunFinding.ActivityUnavailable(var unavailable) ->
                Paragraph.of(ActivityFormatter.formatUnavailable(unavailable));
            case RunFinding.InvalidTrials trials ->
                Paragraph.of("%s: %s excluded, because %s.%s"
                        .formatted(
                                trials.variantName(),
                                Formats.formatCount(trials.invalidTrialCount(), "invalid trial"),
                                TrialFormatter.formatInvalidation(trials.firstReason()),
                                trials.validTrialCount() == 0 ? " No valid trial remains." : ""));
            case RunFinding.MachineBusy(var variants) -> formatBusyMachine(variants);
            case RunFinding.MachineSaturated(var variantNames) ->
                Paragraph.of(
                        "The CPU was saturated under %s, so this machine may have decided the result."
                                .formatted(
                                        variantNames.size() == 1
                                                ? variantNames.getFirst()
                                                : variantNames.size() + " variants"),
                        "With more cores or a lower storm.rate, %s may keep up."
                                .formatted(formatTruncatedList(variantNames)));
            case RunFinding.CpuUsage cpu -> Paragraph.of(formatCpuUsage(cpu));
        };
    }

    private static String formatReasons(Map<Reason, Long> countsByReason) {
        return countsByReason.entrySet().stream()
                .map(entry -> Formats.formatCount(entry.getValue()) + " " + Names.toExternalName(entry.getKey()))
                .collect(joining(", "));
    }

    private static String formatOperationFailures(RunFinding.OperationFailures failures) {
        long failureCount = failures.countsByReason().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        return "%s of %s of the operation '%s' (%s)"
                .formatted(
                        Formats.formatCount(failureCount),
                        Formats.formatCount(failures.requestCount(), "request"),
                        failures.operationName(),
                        formatReasons(failures.countsByReason()));
    }

    private static Paragraph formatUntestedOperations(RunFinding.UntestedOperations operations) {
        List<String> clauses = new ArrayList<>();
        List<String> advice = new ArrayList<>();
        if (!operations.unsentNames().isEmpty()) {
            clauses.add(formatOperationNames(operations.unsentNames()) + " got no request");
            advice.add("To send an operation, raise its weight or the number of orders.");
        }
        if (!operations.unplacedNames().isEmpty()) {
            clauses.add(formatOperationNames(operations.unplacedNames())
                    + (operations.unplacedNames().size() == 1 ? " was" : " were") + " never placed");
            advice.add("If an operation is never placed, check its errors, its parameters and the initial data.");
        }
        return new Paragraph(
                "",
                "Not tested under %s: %s."
                        .formatted(formatTruncatedList(operations.variantNames()), String.join("; ", clauses)),
                advice);
    }

    static String formatOperationNames(List<String> names) {
        return (names.size() == 1 ? "the operation " : "the operations ")
                + formatTruncatedList(
                        names.stream().map(name -> "'" + name + "'").toList());
    }

    private static Paragraph formatFailures(RunFinding.RequestsFailed failures) {
        List<String> clauses = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        RunFinding.OrderFailures orders = failures.orders();
        if (orders != null) {
            String reasons = formatReasons(orders.countsByReason());
            boolean mostlyUnanswered = orders.share() > 0.5
                    && Collections.max(orders.countsByReason().entrySet(), Map.Entry.comparingByValue())
                                    .getKey()
                            == Reason.NO_ANSWER;
            if (mostlyUnanswered) {
                clauses.add("hung or dropped its connections under the storm");
            }
            clauses.add(
                    "did not complete %s of its orders (%s)".formatted(Formats.formatPercent(orders.share()), reasons));
            orders.errors().stream()
                    .limit(MAX_ERROR_SAMPLE_COUNT)
                    .forEach(error -> errors.add(Formats.formatCount(error.count()) + " × "
                            + error.sample().toMessage()));
        }
        RunFinding.ReadFailures reads = failures.reads();
        if (reads != null) {
            clauses.add("failed %s of its %s"
                    .formatted(
                            Formats.formatCount(reads.failureCount()), Formats.formatCount(reads.readCount(), "read")));
            if (reads.firstError() != null) {
                errors.add("reads: " + reads.firstError());
            }
        }
        return Paragraph.of(
                failures.variantName() + " " + Formats.formatList(clauses) + ".",
                errors.isEmpty() ? "" : "Errors: " + StringUtils.stripEnd(String.join("; ", errors), ".") + ".");
    }

    private static String formatReadStall(RunFinding.ReadStall stall) {
        return stall.readP95().equals(MetricValue.Text.FAILED)
                ? stall.variantName() + " (over 5% failed)"
                : "%s (p95 %s; %s when idle)"
                        .formatted(
                                stall.variantName(),
                                stall.readP95().formatWith(Formats::formatMillis),
                                stall.idleReadP95().formatWith(Formats::formatMillis));
    }

    private static Paragraph formatBusyMachine(List<RunFinding.CpuContention> variants) {
        double maxShare = variants.stream()
                .mapToDouble(RunFinding.CpuContention::otherProcessesShare)
                .max()
                .orElseThrow();
        return Paragraph.of(
                "The machine was busy, so timings are unreliable: other processes used up to %s CPU."
                        .formatted(Formats.formatPercent(maxShare)),
                "The busy machine affects %s."
                        .formatted(formatTruncatedList(variants.stream()
                                .map(variant -> "%s (%s)"
                                        .formatted(
                                                variant.variantName(),
                                                Formats.formatPercent(variant.otherProcessesShare())))
                                .toList())));
    }

    private static String formatCpuUsage(RunFinding.CpuUsage cpu) {
        RunFinding.GeneratorUsage generator = cpu.generator();
        Double lagMillis = generator.maxLagP99Millis();
        return "Other processes%s used %s of the CPU. The generator%s used %s%s."
                .formatted(
                        cpu.externalTarget() ? ", including the target if it is local," : "",
                        Formats.formatPercent(cpu.otherProcessesShare()),
                        generator.includesTarget() ? ", including the target," : "",
                        Formats.formatPercent(generator.cpuShare()),
                        lagMillis == null ? "" : ", and its p99 lag was at most " + Formats.formatMillis(lagMillis));
    }
}
