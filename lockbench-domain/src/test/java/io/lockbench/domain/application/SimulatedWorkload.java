package io.lockbench.domain.application;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.history.HistoryListener;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.order.OrderTarget;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Runs scenarios with the real runner on {@link SimulatedTarget}s. Callbacks receive the 1-based fixture number. */
public final class SimulatedWorkload implements WorkloadProvider, ProgressListener {
    public BiConsumer<Settings, SimulatedTarget> targetCustomizer = (_, _) -> {};
    public IntConsumer onPrepare = _ -> {};
    public IntConsumer onClose = _ -> {};
    public IntFunction<Audit> onAudit = _ -> Audit.of(Rule.STOCK_RULES, List.of());
    public CpuMeter cpuMeter = () -> () -> CpuUse.NONE;
    public int preparedCount;
    public int closedCount;

    /** The settings of the latest fixture. */
    public Settings currentSettings;

    /** The latest stored result, which remains available after a failure. */
    public Result result;

    public Assessment runScenario(ScenarioBuilder scenario) {
        new RunScenario(this, cpuMeter, this)
                .runScenario(Result.createInitial(scenario.buildScenario()), stored -> result = stored);
        return Assessment.of(result.withState(Result.State.FINISHED, null));
    }

    @Override
    public TrialFixture<Order, OrderResult> prepareTrial(Settings settings, long seed) {
        onPrepare.accept(preparedCount + 1);
        preparedCount++;
        currentSettings = settings;
        SimulatedTarget target = new SimulatedTarget();
        targetCustomizer.accept(settings, target);
        return new TrialFixture<>() {
            @Override
            public OrderTarget getTarget() {
                return target;
            }

            @Override
            public OrderFactory createInvocationFactory(TrialLoad load) {
                return new OrderFactory(settings.getStock(), load);
            }

            @Override
            public HistoryListener<Order, OrderResult> getHistory() {
                return (_, _) -> {};
            }

            @Override
            public Audit checkInvariants() {
                return onAudit.apply(preparedCount);
            }

            @Override
            public void close() {
                onClose.accept(++closedCount);
            }
        };
    }

    @Override
    public void onStepStarted(ProgressStep step, Duration remaining) {}

    @Override
    public void onTrialMeasured(Result partialResult) {}
}
