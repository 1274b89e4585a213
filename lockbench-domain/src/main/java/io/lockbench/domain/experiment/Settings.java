package io.lockbench.domain.experiment;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.fault.FaultAction;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.WarmUp;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The complete configuration of one variant. {@code explore} is null if the scenario has no such key. */
public record Settings(
        WorkloadSpec workload,
        StormSettings storm,
        ProbeSettings probe,
        Duration latency,
        List<Fault> faults,
        Duration warmup,
        @Nullable ExploreSettings explore) {
    /** Long enough to detect a growing queue. */
    private static final Duration SEARCH_STORM_DURATION = Duration.ofSeconds(5);

    public ExploreSettings getExploreOrDefault() {
        return requireNonNullElse(explore, ExploreSettings.DEFAULT);
    }

    public String getSubjectName() {
        return workload.getSubjectName();
    }

    public DatabaseEngine getEngine() {
        return workload.getEngine();
    }

    public StockSettings getStock() {
        return workload.getStock();
    }

    /** Returns the mean duration of a hold. */
    public Duration getHold() {
        return workload.getHold().getMean();
    }

    public Deployment.Via getVia() {
        return workload.getDeployment().via();
    }

    public Deployment.Threads getThreads() {
        return workload.getDeployment().threads();
    }

    public int getInstanceCount() {
        return workload.getDeployment().instanceCount();
    }

    public TrialLoad createLoad(long seed) {
        Duration maxHold = faults.stream()
                .map(fault -> fault.toAction() instanceof FaultAction.SlowHold(var hold) ? hold : Duration.ZERO)
                .reduce(workload.getHold().getMax(), Duration::plus);
        return new TrialLoad(storm, probe, maxHold, seed);
    }

    public boolean hasFault(Predicate<Fault.Kind> condition) {
        return faults.stream().map(Fault::kind).anyMatch(condition);
    }

    public boolean needsProxy() {
        return latency.isPositive() || hasFault(Fault.Kind::needsProxy);
    }

    /** Requires a workload that can be reset, because otherwise the warm-up would deplete the stock. */
    public boolean needsWarmUp() {
        return warmup.isPositive() && workload.canReset();
    }

    public Settings toWarmUpSettings() {
        WarmUp warmUp = workload.createWarmUp(storm, probe, warmup);
        return new Settings(warmUp.workload(), warmUp.storm(), warmUp.probe(), latency, List.of(), warmup, explore);
    }

    /** Returns an open loop at {@code perSecond}. A storm that has a duration keeps it. */
    Settings withRate(double perSecond) {
        StormSettings constantRate = storm.rate() != null
                ? storm.withRate(perSecond, storm.getLength())
                : new StormSettings(
                        null,
                        null,
                        requireNonNullElse(storm.duration(), SEARCH_STORM_DURATION),
                        perSecond,
                        null,
                        storm.arrivals(),
                        storm.deadline());
        return new Settings(workload, constantRate, probe, latency, faults, warmup, explore);
    }
}
