package io.lockbench.domain.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.RequestTemplate;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupOverlapDetectorTest {
    private static final Set<Reason> PLACED = Set.of(Reason.PLACED);

    private static OperationInfo createOperation(RaceRole role, String... methods) {
        List<RequestTemplate> steps = Stream.of(methods)
                .map(method -> new RequestTemplate(RequestTemplate.Method.valueOf(method), "/", null))
                .toList();
        HttpOperation operation = new HttpOperation(null, null, steps, Origin.UNKNOWN);
        return new OperationInfo("operation", operation.listStepLabels(), null, role, operation.findRaceSteps());
    }

    private static void recordRequest(
            GroupOverlapDetector detector, int operationIndex, Reason reason, long sentNanos, long... stepNanos) {
        StepTrace trace = new StepTrace(2, 0);
        for (int index = 0; index < stepNanos.length; index++) {
            trace.recordStep(index, stepNanos[index]);
        }
        detector.recordInterval(
                operationIndex,
                1,
                new Interval(sentNanos, sentNanos + Arrays.stream(stepNanos).sum()),
                OrderResult.of(reason, null).withStepTrace(trace));
    }

    @ParameterizedTest
    @CsvSource({
        "GET, POST, 100, 10, NONE",
        "GET, POST, 10, 100, SAME_KEY",
        "POST, GET, 10, 100, NONE",
        "POST, GET, 100, 10, SAME_KEY",
        "POST, PUT, 10, 100, SAME_KEY",
        "GET, GET, 100, 10, SAME_KEY"
    })
    void countsOverlapFromFirstWriteToLastWrite(
            String firstStep, String secondStep, long firstNanos, long secondNanos, Overlap expected) {
        GroupOverlapDetector detector =
                new GroupOverlapDetector(List.of(createOperation(RaceRole.WRITER, firstStep, secondStep)));

        recordRequest(detector, 0, Reason.PLACED, 0, firstNanos, secondNanos);
        recordRequest(detector, 0, Reason.PLACED, 50, firstNanos, secondNanos);

        assertThat(detector.getOverlap(0, PLACED)).isEqualTo(expected);
    }

    @Test
    void requestThatEndedBeforeItsWriteIsNoEvidence() {
        GroupOverlapDetector detector =
                new GroupOverlapDetector(List.of(createOperation(RaceRole.WRITER, "GET", "POST")));

        recordRequest(detector, 0, Reason.REJECTED, 20, 10);
        recordRequest(detector, 0, Reason.PLACED, 0, 10, 100);

        assertThat(detector.getOverlap(0, PLACED)).isEqualTo(Overlap.NONE);
    }

    @Test
    void findsOverlapOfWriteWhoseLastReadEndsAfterLaterRefusals() {
        GroupOverlapDetector detector =
                new GroupOverlapDetector(List.of(createOperation(RaceRole.WRITER, "POST", "GET")));

        for (long sentNanos = 0; sentNanos < 50; sentNanos += 5) {
            recordRequest(detector, 0, Reason.REJECTED, sentNanos, 10);
        }
        recordRequest(detector, 0, Reason.PLACED, 0, 10, 100);

        assertThat(detector.getOverlap(0, PLACED)).isEqualTo(Overlap.SAME_KEY);
    }

    @ParameterizedTest
    @CsvSource({"NON_WRITER, NONE", "POSSIBLE_WRITER, SAME_KEY", "WRITER, SAME_KEY", "TIMED_WRITER, SAME_KEY"})
    void timedWriteMustOverlapOperationThatMayWrite(RaceRole otherRole, Overlap expected) {
        GroupOverlapDetector detector = new GroupOverlapDetector(
                List.of(createOperation(RaceRole.TIMED_WRITER, "POST"), createOperation(otherRole, "GET")));

        recordRequest(detector, 0, Reason.PLACED, 0, 100);
        recordRequest(detector, 1, Reason.PLACED, 50, 100);

        assertThat(detector.getOverlap(0, PLACED)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"50, SAME_KEY", "500, NONE"})
    void writersMustAlsoOverlapEachOther(long laterSentNanos, Overlap expected) {
        OperationInfo writer = createOperation(RaceRole.WRITER, "POST");
        GroupOverlapDetector detector = new GroupOverlapDetector(List.of(writer, writer));

        recordRequest(detector, 0, Reason.PLACED, 0, 100);
        recordRequest(detector, 0, Reason.PLACED, 1, 100);
        recordRequest(detector, 1, Reason.PLACED, laterSentNanos, 100);
        recordRequest(detector, 1, Reason.PLACED, laterSentNanos + 1, 100);

        assertThat(detector.getOverlap(0, PLACED)).isEqualTo(expected);
        assertThat(detector.getOverlap(1, PLACED)).isEqualTo(expected);
    }
}
