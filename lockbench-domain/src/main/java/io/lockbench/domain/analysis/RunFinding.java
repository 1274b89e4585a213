package io.lockbench.domain.analysis;

import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.metrics.ErrorCount;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.MetricValue;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A finding about the audits, failures or measurement quality of a run. */
public sealed interface RunFinding extends Finding {
    /** The run ended in {@code state} before all its trials had run. */
    record Unfinished(
            Result.State state, int trialCount, @Nullable String error) implements RunFinding {}

    /** The database account or server does not show {@code unavailable}, so the diagnosis may miss a cause. */
    record ActivityUnavailable(List<Visibility> unavailable) implements RunFinding {}

    /** A variant that is declared unsafe, by its strategy or by an expectation, passed its audit. */
    record RaceNotTriggered(String variantName, boolean userCode) implements RunFinding {}

    /**
     * A failed audit.
     *
     * @param safeBuiltInStrategy whether the variant is a built-in strategy that is declared safe
     * @param trialViolations the totals of the trials; empty if only the warm-up failed
     */
    record AuditFailed(
            String variantName, boolean safeBuiltInStrategy, List<Violation> trialViolations, FailedAudit firstFailure)
            implements RunFinding {}

    /** An audit that found no violation, but is not a pass. */
    record AuditInconclusive(String variantName, List<EvidenceGap> gaps, List<String> unracedOperationNames)
            implements RunFinding {}

    /** A built-in strategy ended every order with an error. */
    record OnlyErrors(String variantName, @Nullable ErrorInfo sample) implements RunFinding {}

    /** The most frequent error that placed orders tolerated, such as the failure of one lock node. */
    record ErrorTolerated(String variantName, ErrorCount error) implements RunFinding {}

    record ExpectationFailed(Expectation.Check check) implements RunFinding {}

    /** Checked rules that the load could not have violated, for at least one variant. */
    record UntestedRules(List<Rule> rules) implements RunFinding {}

    /** The number of deadlocks of each variant that had any. */
    record Deadlocked(Map<String, Long> countsByVariant) implements RunFinding {}

    /** Other processes used enough CPU under {@code variants} to distort their measurements. */
    record MachineBusy(List<CpuContention> variants) implements RunFinding {}

    /** These variants had a backlog or stalled reads while the CPU was saturated, which may be the only cause. */
    record MachineSaturated(List<String> variantNames) implements RunFinding {}

    /** Variants for which no rule was checked. {@code hasStandardRules} is false if only the user defines rules. */
    record UnauditedVariants(List<String> variantNames, boolean hasStandardRules) implements RunFinding {}

    /** Standard rules of the workload that were not checked for at least one variant. */
    record UncheckedRules(List<Rule> rules) implements RunFinding {}

    /** The failed requests of one variant. At least one of {@code orders} and {@code reads} is non-null. */
    record RequestsFailed(
            String variantName,
            @Nullable OrderFailures orders,
            @Nullable ReadFailures reads) implements RunFinding {}

    /** Each row of the sequential feeds of {@code parameterNames} went to one request, so none raced for a row's key. */
    record UnrepeatedFeeds(List<String> parameterNames) implements RunFinding {}

    /** Each variant's first storm had no violation, and each later one had, on processes that were not restarted. */
    record MemoryStateSuspected(List<String> variantNames) implements RunFinding {}

    /** The operations of one variant that failed over 1% of their own requests. */
    record OperationsFailed(String variantName, List<OperationFailures> operations) implements RunFinding {}

    /** The requests of one operation that did not complete, out of {@code requestCount}. */
    record OperationFailures(String operationName, long requestCount, Map<Reason, Long> countsByReason) {}

    /** The operations that got no request, and those that got some but were never placed, under {@code variantNames}. */
    record UntestedOperations(List<String> variantNames, List<String> unsentNames, List<String> unplacedNames)
            implements RunFinding {}

    /** Replaces the {@link RequestsFailed} findings if there are too many to list. */
    record ManyVariantsFailed(int variantCount) implements RunFinding {}

    /** Reads of an unrelated row stalled under {@code variants}. */
    record ReadsStalled(List<ReadStall> variants) implements RunFinding {}

    /** Trials of one variant that were excluded from its metrics. */
    record InvalidTrials(String variantName, int invalidTrialCount, Invalidation firstReason, int validTrialCount)
            implements RunFinding {}

    /**
     * The CPU use of the load generator and of other processes.
     *
     * @param externalTarget whether LockBench did not start the target, so that {@code otherProcessesShare} may include it
     *
     */
    record CpuUsage(double otherProcessesShare, boolean externalTarget, GeneratorUsage generator)
            implements RunFinding {}

    /** The orders that did not complete. {@code countsByReason} is in the declaration order of {@link Reason}. */
    record OrderFailures(double share, Map<Reason, Long> countsByReason, List<ErrorCount> errors) {}

    /** The failed reads, out of {@code readCount}. */
    record ReadFailures(
            long failureCount, long readCount, @Nullable String firstError) {}

    /** The read p95 of one variant in milliseconds, under load and when idle. */
    record ReadStall(String variantName, MetricValue readP95, MetricValue idleReadP95) {}

    /** The CPU share of other processes during the trials of one variant. */
    record CpuContention(String variantName, double otherProcessesShare) {}

    /**
     * The CPU share and scheduling lag of the load generator.
     *
     * @param includesTarget whether a target ran in the generator's process
     * @param maxLagP99Millis the maximum over the variants; null if no lag was measured
     */
    record GeneratorUsage(
            double cpuShare,
            boolean includesTarget,
            @Nullable Double maxLagP99Millis) {}
}
