package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepInterpreterFinallyTest extends StepInterpreterFixture {
    @Test
    void finallyRunsOnSameConnectionAfterLastRollback() {
        finallySteps = List.of(RELEASE);

        runOrder(createStep("DO GET_LOCK"), COMMIT, DEADLOCK);

        assertThat(database.callLog)
                .containsExactly(
                        "open",
                        "DO GET_LOCK",
                        "commit",
                        "UPDATE deadlock",
                        "rollback",
                        "DO RELEASE_LOCK",
                        "release locks",
                        "close");
        assertThat(violations).isEmpty();
    }

    @Test
    void finallyRunsAfterDeadlineAndSkipsStatementWithoutItsValue() {
        finallySteps = List.of(WRITE, RELEASE);
        timeout = Duration.ZERO;

        assertThat(runOrder(READ)).isEqualTo(Reason.DEADLINE);
        assertThat(database.callLog).containsExactly("open", "rollback", "DO RELEASE_LOCK", "close");
    }

    @Test
    void errorInFinallyAfterCommitIsUnknownUnlessIgnored() {
        finallySteps = List.of(DEADLOCK);
        assertThat(runOrder(READ)).isEqualTo(Reason.FAILED_AFTER_COMMIT);

        finallySteps = List.of(createHandledStep("UPDATE deadlock", "deadlock", Step.Then.CONTINUE));
        assertThat(runOrder(READ)).isEqualTo(Reason.PLACED);
    }

    @Test
    void commitThatReturnsConnectionWithLockIsLeak() {
        runOrder(createStep("DO GET_LOCK"), COMMIT, RELEASE);

        assertThat(violations).containsExactly(new Counterexample.LeakedLock(7, "order", SessionLock.NAMED_LOCK));
    }

    @Test
    void traceNamesDecidingStepAndNotFinally() {
        finallySteps = List.of(RELEASE);
        StepInterpreter interpreter = createInterpreter(READ, DEADLOCK);
        runAttempt(interpreter);
        StepTrace trace = interpreter.getTrace();

        assertThat(trace.getLastStepIndex()).isEqualTo(1);
        assertThat(trace.getStepNanos(2)).isEqualTo(StepTrace.NOT_RUN);
        assertThat(trace.getStepNanos(3)).isNotNegative();
    }

    @ParameterizedTest
    @CsvSource({
        "INSERT row, FAILED_AFTER_COMMIT",
        "CALL cleanup, FAILED_AFTER_COMMIT",
        "UPDATE cancelled, FAILED_AFTER_COMMIT",
        "UPDATE disconnected, FAILED_AFTER_COMMIT",
        "UPDATE nothing, DEADLOCK",
        "UPDATE duplicate, DEADLOCK",
        "DO RELEASE_LOCK, DEADLOCK",
        "SELECT RELEASE_LOCK, DEADLOCK",
        "SELECT cancelled, DEADLOCK",
        "UNLOCK TABLES, DEADLOCK"
    })
    void failedOrderIsUnknownOnlyIfFinallyMayHaveWritten(String sql, Reason expected) {
        finallySteps = List.of(createStep(sql));

        assertThat(runOrder(DEADLOCK)).isEqualTo(expected);
    }

    @Test
    void writeInFinallyKeepsStatusOfCompletedOrder() {
        finallySteps = List.of(createStep("INSERT row"));

        assertThat(runOrder(READ)).isEqualTo(Reason.PLACED);
        assertThat(runOrder(READ, createStep("rollback"))).isEqualTo(Reason.REJECTED);
        assertThat(runOrder(new Step(null, "order == 7", Step.Then.SOLD_OUT))).isEqualTo(Reason.SOLD_OUT);
    }
}
