package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.Reason;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepInterpreterCommitTest extends StepInterpreterFixture {
    @Test
    void retryResumesAfterLastCommitWithItsVariables() {
        database.committedStock = 5;
        StepInterpreter interpreter = createInterpreter(
                READ, WRITE, COMMIT, new Step(null, "stock != 5", Step.Then.WRONG_RESULT), READ, DEADLOCK);
        runAttempt(interpreter);
        database.callLog.clear();

        assertThat(runAttempt(interpreter).reason()).isEqualTo(Reason.DEADLOCK);
        assertThat(database.callLog).containsExactly("open", "SELECT stock", "UPDATE deadlock", "rollback", "close");
    }

    @Test
    void autocommitConflictAfterWriteIsUnknownAndNotRetriedByDefault() {
        autocommit = true;
        StepInterpreter interpreter = createInterpreter(createStep("INSERT row"), DEADLOCK);

        assertThat(interpreter.resolveOutcome(runAttempt(interpreter)).reason()).isEqualTo(Reason.FAILED_AFTER_COMMIT);
        assertThatThrownBy(interpreter::executeNextStep).hasMessageContaining("has ended");
    }

    @Test
    void autocommitRetryResumesAfterLastStatementThatMatchedRows() {
        autocommit = true;
        StepInterpreter interpreter = createInterpreter(
                createStep("INSERT row"),
                READ,
                createStep("UPDATE nothing"),
                createHandledStep("UPDATE deadlock", "deadlock", Step.Then.RETRY));
        runAttempt(interpreter);
        database.callLog.clear();

        assertThat(interpreter.resolveOutcome(runAttempt(interpreter)).reason()).isEqualTo(Reason.FAILED_AFTER_COMMIT);
        assertThat(database.callLog)
                .containsExactly("open", "SELECT stock", "UPDATE nothing", "UPDATE deadlock", "close");
    }

    @ParameterizedTest
    @CsvSource({
        "false, UPDATE cancelled, DEADLINE",
        "false, CALL cancelled, FAILED_AFTER_COMMIT",
        "false, UPDATE disconnected, ERROR",
        "true, SELECT cancelled, DEADLINE",
        "true, UPDATE cancelled, FAILED_AFTER_COMMIT",
        "true, UPDATE disconnected, COMMIT_LOST",
        "true, UPDATE duplicate, ERROR",
        "true, CALL duplicate, FAILED_AFTER_COMMIT"
    })
    void failedStatementIsUnknownOnlyIfItMayHaveCommitted(boolean usesAutocommit, String sql, Reason expected) {
        autocommit = usesAutocommit;

        assertThat(runOrder(createStep(sql))).isEqualTo(expected);
    }

    @Test
    void finalRollbackIsRejectedOnlyWithoutCommittedWrite() {
        assertThat(runOrder(READ, createStep("rollback"))).isEqualTo(Reason.REJECTED);
        assertThat(runOrder(READ, COMMIT, createStep("INSERT row"), createStep("rollback")))
                .isEqualTo(Reason.REJECTED);
        assertThat(runOrder(createStep("INSERT row"), COMMIT, READ, createStep("rollback")))
                .isEqualTo(Reason.PLACED);
        assertThat(runOrder(READ, createStep("rollback"), READ)).isEqualTo(Reason.PLACED);
    }

    @Test
    void writeOnSecondConnectionMakesLaterFailureUnknown() {
        Step log = new Step("INSERT row", null, null, Map.of(), Step.Connection.SECOND, Origin.UNKNOWN);

        assertThat(runOrder(log, DEADLOCK)).isEqualTo(Reason.FAILED_AFTER_COMMIT);
        assertThat(database.callLog)
                .containsExactly("open", "open", "INSERT row", "close", "UPDATE deadlock", "rollback", "close");
    }
}
