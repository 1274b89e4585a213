package io.lockbench.domain.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Origin;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.metrics.OperationWrites;
import io.lockbench.domain.metrics.Overlap;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ValueColumn;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.RequestTemplate;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationLoadTest {
    private final SimulatedTarget target = new SimulatedTarget();

    private static HttpOperation createOperation(@Nullable Double weight, @Nullable Duration at) {
        return new HttpOperation(weight, at, List.of(new RequestTemplate(null, "/", null)), Origin.UNKNOWN);
    }

    private static HttpOperation createGetOperation(double weight) {
        return new HttpOperation(
                weight, null, List.of(new RequestTemplate(RequestTemplate.Method.GET, "/", null)), Origin.UNKNOWN);
    }

    private Writes runStorm(StormSettings storm, Map<String, Parameter> parameters, HttpOperation... operations) {
        Map<String, HttpOperation> operationsByName = new LinkedHashMap<>();
        Stream.of(operations)
                .forEach(operation -> operationsByName.put("operation-" + operationsByName.size(), operation));
        TrialLoad load = new TrialLoad(storm, new ProbeSettings(0, Duration.ZERO, Durations.MINUTE), Duration.ZERO, 1);
        return target.runTrial(
                        load,
                        new ScenarioBuilder().stock,
                        OperationMix.of(operationsByName, parameters, HttpOperation::canWrite))
                .writes();
    }

    @Test
    void selectsOperationsByWeightAndRecordsEachSeparately() {
        target.reason = order -> order.operationIndex() == 2 ? Reason.REJECTED : Reason.PLACED;

        Writes writes = runStorm(
                ScenarioBuilder.createOpenLoop(1_000, Duration.ofSeconds(10)),
                Map.of(),
                createOperation(4.0, null),
                createOperation(0.0, null),
                createOperation(null, null));

        assertThat(writes.operations().get(0).reasons()).containsOnlyKeys(Reason.PLACED);
        assertThat(writes.operations().get(1).reasons()).isEmpty();
        assertThat(writes.operations().get(2).reasons())
                .isEqualTo(Map.of(Reason.REJECTED, writes.countByStatus(Status.REJECTED)));
        assertThat(writes.countByStatus(Status.REJECTED)).isBetween(1_880L, 2_120L);
    }

    @Test
    void sendsTimedOperationOnceAtItsTimeWhileEveryWriterIsBusy() {
        target.orderResponseTime = arrivalNanos -> arrivalNanos + 1_000 * SimulatedTarget.MS;

        Writes writes = runStorm(
                new StormSettings(6L, 2, null, null, null, null, Durations.MINUTE),
                Map.of(),
                createOperation(null, null),
                createOperation(null, Duration.ofMillis(1_234)));

        assertThat(target.orders).map(Order::operationIndex).containsExactly(0, 0, 0, 0, 1, 0, 0);
        assertThat(target.orders.get(4).deadlineNanos()
                        - target.orders.getFirst().deadlineNanos())
                .isEqualTo(1_234 * SimulatedTarget.MS);
        assertThat(writes.operations())
                .map(OperationWrites::reasons)
                .containsExactly(Map.of(Reason.PLACED, 6L), Map.of(Reason.PLACED, 1L));
    }

    @Test
    void overlappingReadsAreNoEvidenceOfRace() {
        HttpOperation read = createGetOperation(1_000);
        StormSettings storm = new StormSettings(3_000L, 2, null, null, null, null, Durations.MINUTE);

        Writes writes = runStorm(storm, Map.of(), read, createOperation(1.0, null));

        assertThat(writes.operations().getLast().reasons()).containsKey(Reason.PLACED);
        assertThat(writes.overlap()).isEqualTo(Overlap.NONE);
        assertThat(runStorm(storm, Map.of(), read).overlap()).isEqualTo(Overlap.SAME_KEY);
    }

    @Test
    void eachOperationMustOverlapItselfIfNoneVisiblyWrites() {
        StormSettings storm = new StormSettings(3_000L, 2, null, null, null, null, Durations.MINUTE);

        Writes writes = runStorm(storm, Map.of(), createGetOperation(1_000), createGetOperation(1));

        assertThat(writes.operations().getLast().reasons()).containsKey(Reason.PLACED);
        assertThat(writes.overlap()).isEqualTo(Overlap.NONE);
        assertThat(runStorm(storm, Map.of(), createGetOperation(1), createGetOperation(1))
                        .overlap())
                .isEqualTo(Overlap.SAME_KEY);
    }

    @Test
    void overlapWithAnotherWriterIsNoEvidenceForRareWriter() {
        StormSettings storm = new StormSettings(3_000L, 2, null, null, null, null, Durations.MINUTE);

        Writes writes = runStorm(
                storm,
                Map.of(),
                createOperation(1_000.0, null),
                createOperation(1.0, null),
                createOperation(1e-9, null));

        assertThat(writes.operations().get(1).reasons()).containsKey(Reason.PLACED);
        assertThat(writes.operations().get(2).reasons()).isEmpty();
        assertThat(writes.operations())
                .map(OperationWrites::overlap)
                .containsExactly(Overlap.SAME_KEY, Overlap.NONE, Overlap.NONE);
        assertThat(writes.overlap()).isEqualTo(Overlap.NONE);
    }

    @Test
    void writerThatIsAlwaysRefusedNeedsNoOverlap() {
        target.reason = order -> order.operationIndex() == 1 ? Reason.REJECTED : Reason.PLACED;

        Writes writes = runStorm(
                ScenarioBuilder.createBurst(50), Map.of(), createOperation(null, null), createOperation(null, null));

        assertThat(writes.operations()).map(OperationWrites::overlap).containsExactly(Overlap.SAME_KEY, null);
        assertThat(writes.overlap()).isEqualTo(Overlap.SAME_KEY);
    }

    @Test
    void overlappingRefusalsAreNoEvidenceOfRace() {
        target.reason = _ -> Reason.REJECTED;

        assertThat(runStorm(ScenarioBuilder.createBurst(5), Map.of(), createOperation(null, null))
                        .overlap())
                .isEqualTo(Overlap.NONE);
    }

    @ParameterizedTest
    @CsvSource({"1001, SAME_KEY", "1500, NONE"})
    void recordsWhetherWriteAtFixedTimeOverlapsAnotherRequest(long atMillis, Overlap expected) {
        target.orderResponseTime = arrivalNanos -> arrivalNanos + 100 * SimulatedTarget.MS;

        Writes writes = runStorm(
                ScenarioBuilder.createOpenLoop(1, Duration.ofSeconds(3)),
                Map.of(),
                createGetOperation(1),
                createOperation(null, Duration.ofMillis(atMillis)));

        assertThat(writes.operations().getLast().reasons()).containsKey(Reason.PLACED);
        assertThat(writes.operations()).map(OperationWrites::overlap).containsExactly(Overlap.NONE, expected);
    }

    @Test
    void writeAtFixedTimeIsNoEvidenceForOperationThatMayWriteInvisibly() {
        StormSettings storm = new StormSettings(3_000L, 2, null, null, null, null, Durations.MINUTE);
        HttpOperation migration = createOperation(null, Duration.ZERO);

        Writes writes = runStorm(storm, Map.of(), createGetOperation(1_000), createGetOperation(1), migration);

        assertThat(writes.operations().get(1).reasons()).containsKey(Reason.PLACED);
        assertThat(writes.overlap()).isEqualTo(Overlap.NONE);
        assertThat(runStorm(storm, Map.of(), createGetOperation(1), createGetOperation(1), migration)
                        .overlap())
                .isEqualTo(Overlap.SAME_KEY);
    }

    @Test
    void skipsTimedOperationAfterTheStormHasEnded() {
        Writes writes = runStorm(
                ScenarioBuilder.createBurst(5),
                Map.of(),
                createOperation(null, null),
                createOperation(null, Duration.ofSeconds(1)));

        assertThat(writes.offered()).isEqualTo(5);
        assertThat(writes.operations().getLast().reasons()).isEmpty();
    }

    @Test
    void stopsTimedStormInsteadOfReusingRowOfSequentialFeed() {
        Feed feed = new Feed("users.csv", Map.of("id", ValueColumn.of(List.of("1", "2", "3"))), new BitSet());
        Parameter user = new Parameter(List.of(), List.of(), feed, null, null, null, null, new Origin("mine.yaml:7"));

        assertThatThrownBy(() -> runStorm(
                        StormSettings.createClosedLoop(2, Duration.ofSeconds(1), Durations.MINUTE),
                        Map.of("user", user),
                        createOperation(null, null)))
                .hasMessageContaining("mine.yaml:7: the feed users.csv of user has 3 rows");
        assertThat(target.orders).hasSize(3);
    }
}
