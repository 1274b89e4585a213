package io.lockbench.domain.experiment;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.fault.FaultReport;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.ReadRecorder;
import io.lockbench.domain.metrics.TimelineRecorder;
import io.lockbench.domain.metrics.WriteRecorder;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.operation.Timings;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds a variant's trials with configurable metrics. By default, each has 100 orders, 100 reads and an idle read latency of 1 ms. */
public final class TrialBuilder {
    /** One trial per element. All orders start at 0, and complete at this rate per second. */
    public double[] goodputs = {99, 100, 101};

    /** The number of orders per trial that end with each reason. All other orders are placed. */
    public final Map<Reason, Integer> reasonCounts = new EnumMap<>(Reason.class);

    /** The user's operations. Each request runs every step, and step number n takes n ms. */
    public List<OperationInfo> operations = List.of();

    /** Maps an order's number, counted from 1, to its operation's index. */
    public IntUnaryOperator operationSelector = _ -> 0;

    /** Maps an order's number to its latency in ms. If set, an order starts when it would otherwise complete. */
    public @Nullable IntToDoubleFunction latencySelector;

    /** Maps an order's number to its reason, after {@link #reasonCounts} is used up. */
    public IntFunction<Reason> reasonSelector = _ -> Reason.PLACED;

    /** The number of requests in a trial. */
    public int orderCount = 100;

    public int attempts = 1;
    public int deadlocks;
    public Timings timings = Timings.NONE;
    public @Nullable Fairness fairness;
    public @Nullable PoolCounts poolCounts;
    public double readMillis = 1;
    public int failedReadCount;

    /** The fraction of read latency spent inside the server. */
    public double readServerShare = 0.9;

    /** The fraction of read latency spent waiting for a connection. */
    public double readConnectionWaitShare;

    /** Out of 2 available CPU-seconds, of which the generator uses 0.2. */
    public double targetCpuSeconds = 1;

    public double otherProcessCpuSeconds;

    public Audit audit = Audit.of(Rule.STOCK_RULES, List.of());
    public Evidence evidence = Evidence.NONE;
    public @Nullable FaultReport faultReport;

    /** Applies to the first trial only. */
    public @Nullable Invalidation invalidation;

    /** Builds a finished result. {@code customizers} configure the builder of each variant, by variant name. */
    public static Result buildResult(Scenario scenario, Map<String, Consumer<TrialBuilder>> customizers) {
        Result result = Result.createInitial(scenario).withEnvironment(Map.of("cores", "2"));
        for (Variant variant : scenario.variants()) {
            TrialBuilder builder = new TrialBuilder();
            customizers.getOrDefault(variant.getName(), _ -> {}).accept(builder);
            for (int index = 0; index < builder.goodputs.length; index++) {
                result = result.withTrial(builder.buildTrial(variant.getName(), index));
            }
        }
        return result.withState(Result.State.FINISHED, null);
    }

    public static Assessment assessRun(
            ScenarioBuilder scenario, String variantName, Consumer<TrialBuilder> customizer) {
        return Assessment.of(buildResult(scenario.buildScenario(), Map.of(variantName, customizer)));
    }

    /** Makes each trial lose 5 updates. */
    public void loseUpdates() {
        audit = Audit.of(
                Rule.STOCK_RULES,
                List.of(new Violation(
                        Rule.NO_LOST_UPDATE, 5, List.of(new Counterexample.Stored("orders 1 and 2 both read 9")))));
    }

    public void failOrders(int failureCount) {
        reasonCounts.put(Reason.POOL_TIMEOUT, failureCount);
    }

    private Trial buildTrial(String variant, int index) {
        TimelineRecorder timeline = new TimelineRecorder(0);
        WriteRecorder writes = new WriteRecorder(0, timeline, operations);
        ReadRecorder reads = new ReadRecorder(timeline);
        ReadRecorder idleReads = new ReadRecorder(new TimelineRecorder(0));
        Deque<Reason> reasons = new ArrayDeque<>();
        reasonCounts.forEach((reason, count) -> reasons.addAll(Collections.nCopies(count, reason)));
        for (int number = 1; number <= orderCount; number++) {
            int operationIndex = operationSelector.applyAsInt(number);
            long offsetNanos = (long) (number * 1e9 / goodputs[index]);
            writes.recordCompletion(
                    operationIndex,
                    latencySelector == null ? 0 : offsetNanos,
                    offsetNanos + (latencySelector == null ? 0 : (long) (latencySelector.applyAsDouble(number) * 1e6)),
                    createOrderResult(requireNonNullElse(reasons.poll(), reasonSelector.apply(number)))
                            .withStepTrace(createTrace(operationIndex)));
            reads.recordRead(0, (long) (readMillis * 1e6), createReadResult(number));
            idleReads.recordRead(0, 1_000_000, ReadResult.of(1));
        }
        if (poolCounts != null) {
            timeline.recordPoolCounts(0, poolCounts);
        }
        Measurement measurement = new Measurement(
                writes.toWrites(orderCount, fairness), reads.toReads(), idleReads.toReads(), timeline.toTimeline());
        return new Trial(
                variant,
                index + 1,
                index == 0 ? invalidation : null,
                measurement,
                new CpuUse(2, 0.2, targetCpuSeconds, otherProcessCpuSeconds, null),
                audit,
                evidence,
                faultReport);
    }

    private StepTrace createTrace(int operationIndex) {
        int stepCount = operations.isEmpty()
                ? 0
                : operations.get(operationIndex).stepLabels().size();
        StepTrace trace = new StepTrace(stepCount, 0);
        for (int index = 0; index < stepCount; index++) {
            trace.recordStep(index, (index + 1) * 1_000_000L);
        }
        return trace;
    }

    private OrderResult createOrderResult(Reason reason) {
        ErrorInfo error = reason == Reason.ERROR || reason == Reason.NO_ANSWER ? ErrorInfo.of("HTTP 500") : null;
        return new OrderResult(reason, attempts, deadlocks, 0, false, timings, null, error);
    }

    private ReadResult createReadResult(int number) {
        return number <= failedReadCount
                ? ReadResult.createFailed("pool-timeout")
                : new ReadResult(
                        1,
                        (long) (readConnectionWaitShare * readMillis * 1e6),
                        (long) (readServerShare * readMillis * 1e6),
                        null);
    }
}
