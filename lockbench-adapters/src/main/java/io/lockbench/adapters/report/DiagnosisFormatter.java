package io.lockbench.adapters.report;

import static io.lockbench.adapters.report.FindingFormatter.formatTruncatedList;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.analysis.Diagnosis;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.analysis.Symptom;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Formats a {@link Diagnosis}, for every report and the HTTP API. */
public final class DiagnosisFormatter {
    private static final String COMMAND_PREFIX = "To test a fix: ";

    private DiagnosisFormatter() {}

    /** Returns the title, evidence and remedy as one paragraph. */
    static String formatParagraph(Diagnosis diagnosis) {
        return (formatTitle(diagnosis) + ". " + formatEvidence(diagnosis) + " " + formatRemedy(diagnosis)).strip();
    }

    static String formatTitle(Diagnosis diagnosis) {
        String causeName = Names.toExternalName(diagnosis.cause()).replace('-', ' ');
        List<String> names = diagnosis.variantNames();
        return Character.toUpperCase(causeName.charAt(0)) + causeName.substring(1) + " under " + names.getFirst()
                + (names.size() == 1 ? "" : " (and " + formatTruncatedList(names.subList(1, names.size())) + ")");
    }

    public static String formatEvidence(Diagnosis diagnosis) {
        return switch (diagnosis.symptom()) {
            case Symptom.PoolExhaustion pool -> formatPoolExhaustion(pool);
            case Symptom.ThreadExhaustion(double queueShare, double meanBusyThreads) ->
                "Reads spent %s of their time waiting for a server thread. On average %s orders each held a thread."
                        .formatted(Formats.formatPercent(queueShare), Formats.formatRounded(meanBusyThreads));
            case Symptom.RetryStorm(double attemptsPerOrder, double backoffShare) ->
                "An order took %s attempts on average, and spent %s of its time backing off."
                        .formatted(Formats.formatRounded(attemptsPerOrder), Formats.formatPercent(backoffShare));
            case Symptom.Deadlocks deadlocks -> formatDeadlocks(deadlocks);
            case Symptom.Starvation(double fairness, var maxWriteMillis) ->
                "A few writers completed most of the orders (fairness %s), so the percentiles understate the latency. The maximum was %s."
                        .formatted(Formats.formatRounded(fairness), maxWriteMillis.formatWith(Formats::formatMillis));
            case Symptom.CpuSaturation(double busyShare) ->
                "The cores were %s busy, so the results may be limited by this machine, not by the variant."
                        .formatted(Formats.formatPercent(busyShare));
            case Symptom.UnexplainedStall(double outsideShare, double queryShare) ->
                "Reads spent %s of their time outside the shop and %s in their own query, and no measurement identifies the cause."
                        .formatted(Formats.formatPercent(outsideShare), Formats.formatPercent(queryShare));
            case Symptom.LockWaits waits -> ActivityFormatter.formatWaits(waits);
            case Symptom.IdleTransaction idle -> ActivityFormatter.formatIdleTransaction(idle);
            case Symptom.PoolDeadlock(var stall) -> ActivityFormatter.formatPoolDeadlock(stall);
            case Symptom.MetadataLockQueue queue -> ActivityFormatter.formatMetadataLockQueue(queue);
            case Symptom.LeakedTransaction(var leak) ->
                "After the storm, %s still open and idle, after %s."
                        .formatted(
                                leak.count() == 1 ? "1 transaction was" : leak.count() + " transactions were",
                                ActivityFormatter.quoteStatement(leak.statement()));
            case Symptom.LeakedLock leak -> ActivityFormatter.formatLeakedLock(leak);
            case Symptom.SlowStatement(var statement, double share) ->
                "Reads stalled while %s ran for %s of connection time."
                        .formatted(ActivityFormatter.quoteStatement(statement), Formats.formatPercent(share));
            case Symptom.StallWithoutTimings(boolean sampled, boolean fullyVisible)
            when sampled && fullyVisible ->
                "The database's sessions show no cause. Look inside the service: at its threads, its own locks, and connections that it holds outside a transaction.";
            case Symptom.StallWithoutTimings stall ->
                stall.sampled()
                        ? "The database account could not see all of the service's activity."
                        : "The service's database sessions were not sampled. To see its lock waits, set service.database, or start it with service.command.";
        };
    }

    /** Returns the advice and the remedy on one line, or an empty string if {@code diagnosis} has neither. */
    public static String formatRemedy(Diagnosis diagnosis) {
        return (formatAdvice(diagnosis) + " " + formatRemedy(diagnosis.remedy())).strip();
    }

    static String formatAdvice(Diagnosis diagnosis) {
        return Optional.ofNullable(diagnosis.advice())
                .map(AdviceFormatter::formatAdvice)
                .orElse("");
    }

    private static String formatRemedy(@Nullable Remedy remedy) {
        if (remedy == null) {
            return "";
        }
        return switch (remedy) {
            case Remedy.UnaffectedVariant(var name) -> "In this run, " + name + " did not have this problem.";

            case Remedy.ChangeSettings(var assignments) ->
                "To test a fix, run it again with " + Formats.formatList(assignments) + ".";
            case Remedy.RunCommand(var arguments) -> COMMAND_PREFIX + ShellCommands.formatCommand(arguments);
        };
    }

    /** Formats {@code command} with each {@code --set} option on a shell continuation line. */
    static String formatMultilineCommand(Remedy.RunCommand command) {
        return command.arguments().stream()
                .map(argument ->
                        argument.equals("--set") ? "\\\n    --set" : ShellCommands.formatCommand(List.of(argument)))
                .collect(joining(" ", COMMAND_PREFIX, ""));
    }

    private static String formatPoolExhaustion(Symptom.PoolExhaustion pool) {
        Double waitShare = pool.connectionWaitShare();
        String wait = waitShare == null
                ? "Reads timed out waiting for a connection"
                : "Reads spent " + Formats.formatPercent(waitShare) + " of their time waiting for a connection";
        String statements = switch (pool.statementKind()) {
            case USER_DEFINED -> "the orders ran";
            case SINGLE_ROW_LOCK -> "wait for one product's lock";
            case MULTIPLE_ROW_LOCKS -> "acquire a lock";
        };
        return "%s. %s on average %s were in statements that %s."
                .formatted(
                        wait,
                        formatPoolUsage(pool.poolUsage()),
                        Formats.formatRounded(pool.meanBusyConnections()),
                        statements);
    }

    private static String formatPoolUsage(Symptom.@Nullable PoolUsage usage) {
        if (usage == null) {
            return "The pool was not sampled, but";
        }
        return (usage.full() ? "All " : "Up to ") + Formats.formatExact(usage.maxActiveCount()) + " were in use, and";
    }

    static String formatDeadlockCount(Symptom.Deadlocks deadlocks) {
        String count = deadlocks.deadlockCount() == 0
                ? "was at least one"
                : (deadlocks.deadlockCount() == 1 ? "was " : "were ") + Formats.formatCount(deadlocks.deadlockCount());
        return "There %s in %s, which retries can hide."
                .formatted(count, Formats.formatCount(deadlocks.orderCount(), "order"));
    }

    private static String formatDeadlocks(Symptom.Deadlocks deadlocks) {
        return formatDeadlockCount(deadlocks) + " "
                + Optional.ofNullable(deadlocks.deadlock())
                        .map(DeadlockFormatter::formatDeadlock)
                        .or(() -> Optional.ofNullable(deadlocks.deadlockText()))
                        .orElse(
                                "Their statements are unavailable: MySQL shows them only for row locks and with the PROCESS privilege, and PostgreSQL only if a sample saw the deadlock.");
    }
}
