package io.lockbench.domain.application;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.analysis.ReadSummary;
import io.lockbench.domain.experiment.AuditEvidence;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.fault.FaultInjectingTarget;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditIncompleteException;
import io.lockbench.domain.load.InvocationFactory;
import io.lockbench.domain.load.Target;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.Invocation;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.Status;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one warm-up or trial. The result is passed to a consumer instead of returned, because it must be stored even if
 * the audit or the cleanup then fails.
 */
record TrialExecutor(WorkloadProvider workload, CpuMeter meter, ProgressListener progress) {
    private static final int MAX_IDLE_PROBE_COUNT = 3;

    /** An audit and its evidence, which are partial if {@code failure} is not null. */
    private record AuditResult(
            Audit audit, Evidence evidence, @Nullable RuntimeException failure) {
        void rethrowFailure() {
            if (failure != null) {
                throw failure;
            }
        }
    }

    void runWarmUp(Variant variant, Runnable onPrepared, Consumer<Audit> onAudited) {
        Settings settings = variant.settings().toWarmUpSettings();
        TrialLoad load = settings.createLoad(0);
        try (TrialFixture<?, ?> fixture = workload.prepareTrial(settings, load.seed())) {
            onPrepared.run();
            runWarmUpStorm(fixture, load);
            AuditResult auditResult = runAudit(fixture, () -> Evidence.NONE);
            if (settings.workload().isWarmUpAudited()) {
                onAudited.accept(auditResult.audit());
                // A service that hangs under load may not answer the audit. Only a trial can report that as a result.
                if (!(auditResult.failure() instanceof EnvironmentException)) {
                    auditResult.rethrowFailure();
                }
            }
        }
    }

    private static <I extends Invocation, C extends Completion> void runWarmUpStorm(
            TrialFixture<I, C> fixture, TrialLoad load) {
        waitForPhase(
                load.runStorm(
                        fixture.getTarget(),
                        fixture.createInvocationFactory(load),
                        fixture.getHistory(),
                        Reads.createEmpty()),
                fixture.getTarget());
    }

    void runTrial(Variant variant, int number, long seed, boolean probesIdle, Consumer<Trial> onMeasured) {
        try (TrialFixture<?, ?> fixture = workload.prepareTrial(variant.settings(), seed)) {
            measureTrial(fixture, variant, number, seed, probesIdle, onMeasured);
        }
    }

    private <I extends Invocation, C extends Completion> void measureTrial(
            TrialFixture<I, C> fixture,
            Variant variant,
            int number,
            long seed,
            boolean probesIdle,
            Consumer<Trial> onMeasured) {
        Settings settings = variant.settings();
        TrialLoad load = settings.createLoad(seed);
        Target<I, C> target = fixture.getTarget();
        InvocationFactory<I, C> factory = fixture.createInvocationFactory(load);
        try (FaultInjectingTarget<I, C> faultInjectingTarget =
                new FaultInjectingTarget<>(target, factory, fixture.getFaultPort(), settings.faults(), load)) {
            boolean hasFaults = !settings.faults().isEmpty();

            Reads idleReads = probesIdle ? measureIdleReads(load, target) : Reads.createEmpty();
            Runnable stopObservation = fixture.startObservation();
            Supplier<CpuUse> cpuUse = meter.startMeasurement();
            Measurement measurement = waitForPhase(
                    load.runStorm(
                            hasFaults ? faultInjectingTarget : target,
                            factory,
                            fixture.getHistory(),
                            idleReads,
                            started -> {
                                faultInjectingTarget.startFaults(started.nanos());
                                progress.onStormStarted(variant, started.timeline());
                            }),
                    target);
            stopObservation.run();
            CpuUse cpu = cpuUse.get();
            FaultReport faults = hasFaults ? faultInjectingTarget.finishFaults() : null;
            AuditResult auditResult = runAudit(fixture, fixture::readEvidence);
            Invalidation invalidation = findMissingStock(variant, measurement.writes())
                    .or(() -> Optional.ofNullable(faults).flatMap(FaultReport::findUnfiredFault))
                    .or(() -> findUnstartedOperation(factory.listOperations(), measurement.writes()))
                    .or(measurement::findExcessiveLag)
                    .orElse(null);
            Audit audit = AuditEvidence.qualifyAudit(auditResult.audit(), measurement.writes(), settings.workload());
            onMeasured.accept(new Trial(
                    variant.getName(), number, invalidation, measurement, cpu, audit, auditResult.evidence(), faults));
            auditResult.rethrowFailure();
        }
    }

    /** One disturbance could raise the idle p95 enough to hide a stall, so a slow probe is repeated and the fastest is kept. */
    private static Reads measureIdleReads(TrialLoad load, Target<?, ?> target) {
        Reads fastest = waitForPhase(load.runIdleProbe(target), target);
        for (int count = 1;
                count < MAX_IDLE_PROBE_COUNT && getP95Millis(fastest) > ReadSummary.MAX_FAST_IDLE_MILLIS;
                count++) {
            Reads reads = waitForPhase(load.runIdleProbe(target), target);
            fastest = getP95Millis(reads) < getP95Millis(fastest) ? reads : fastest;
        }
        return fastest;
    }

    private static double getP95Millis(Reads reads) {
        return Distribution.of(reads.latency()).getPercentileMillis(95).toComparableValue();
    }

    /** The evidence matters most if the audit fails because the target hangs, so it is read in that case too. */
    private static AuditResult runAudit(TrialFixture<?, ?> fixture, Supplier<Evidence> evidence) {
        AuditResult result = checkInvariants(fixture);
        try {
            return new AuditResult(result.audit(), evidence.get(), result.failure());
        } catch (CancellationException | InvalidInputException e) {
            throw e;
        } catch (RuntimeException e) {
            return new AuditResult(result.audit(), Evidence.NONE, requireNonNullElse(result.failure(), e));
        }
    }

    private static AuditResult checkInvariants(TrialFixture<?, ?> fixture) {
        try {
            return new AuditResult(fixture.checkInvariants(), Evidence.NONE, null);
        } catch (AuditIncompleteException e) {
            return new AuditResult(e.getPartialAudit(), Evidence.NONE, e.getFailure());
        } catch (CancellationException | InvalidInputException e) {
            throw e;
        } catch (RuntimeException e) {
            return new AuditResult(Audit.of(List.of(), List.of()), Evidence.NONE, e);
        }
    }

    /** The latency of sold-out responses alone says nothing about a user's code. */
    private static Optional<Invalidation> findMissingStock(Variant variant, Writes writes) {
        return variant.settings().workload().isUserCode() && writes.countByStatus(Status.SOLD_OUT) == writes.offered()
                ? Optional.of(new Invalidation.AllSoldOut())
                : Optional.empty();
    }

    private static Optional<Invalidation> findUnstartedOperation(List<OperationInfo> operations, Writes writes) {
        return IntStream.range(0, operations.size())
                .filter(index -> operations.get(index).at() != null
                        && writes.operations().get(index).reasons().isEmpty())
                .<Invalidation>mapToObj(index -> new Invalidation.OperationNotStarted(
                        operations.get(index).name()))
                .findFirst();
    }

    private static <T> T waitForPhase(CompletableFuture<T> phase, Target<?, ?> target) {
        try {
            Waits.waitFor(CompletableFuture.anyOf(target.getFailure(), phase));
            return phase.join();
        } finally {
            phase.cancel(false);
        }
    }
}
