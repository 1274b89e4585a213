package io.lockbench.domain.workload.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.operation.Reason;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepInterpreterTest extends StepInterpreterFixture {
    /** Each letter of {@code schedule} executes one step of that order. Returns the last result of each order. */
    private Map<String, StepResult> runSchedule(String schedule) {
        Step[] steps = {READ, new Step(null, "stock < 1", Step.Then.SOLD_OUT), createStep("hold"), WRITE};
        Map<String, StepInterpreter> interpreters = new HashMap<>();
        Map<String, StepResult> lastResults = new HashMap<>();
        schedule.chars()
                .mapToObj(Character::toString)
                .forEach(name -> lastResults.put(
                        name,
                        interpreters
                                .computeIfAbsent(name, _ -> createInterpreter(steps))
                                .executeNextStep()));
        return lastResults;
    }

    @Test
    void interleavedExecutionsBothSellLastUnit() {
        assertThat(runSchedule("ABABABABAB").values()).containsOnly(new StepResult.Ended(Reason.PLACED));
    }

    @Test
    void serialExecutionsSellLastUnitOnce() {
        assertThat(runSchedule("AAAAABB"))
                .isEqualTo(
                        Map.of("A", new StepResult.Ended(Reason.PLACED), "B", new StepResult.Ended(Reason.SOLD_OUT)));
    }

    @Test
    void suspendedExecutionKeepsItsOwnVariables() {
        database.committedStock = 5;
        runSchedule("ABBBBBCCCCCAAAA");
        assertThat(database.committedStock)
                .as("A overwrites the decrements of B and C")
                .isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({
        "SOLD_OUT, SOLD_OUT, rollback, SOLD_OUT",
        "REJECTED, REJECTED, rollback, REJECTED",
        "RETRY, VERSION_CONFLICT, rollback, FAILED_AFTER_COMMIT",
        "WRONG_RESULT, WRONG_RESULT, rollback, FAILED_AFTER_COMMIT",
        "COMMIT, PLACED, commit, PLACED"
    })
    void metConditionEndsAttempt(Step.Then action, Reason expected, String expectedCall, Reason expectedAfterCommit) {
        Step condition = new Step(null, "order == 7", action);

        assertThat(runOrder(condition, WRITE)).isEqualTo(expected);
        assertThat(database.callLog).containsExactly("open", expectedCall, "close");
        assertThat(runOrder(READ, COMMIT, condition)).isEqualTo(expectedAfterCommit);
        assertThat(violations).hasSize(action == Step.Then.WRONG_RESULT ? 2 : 0);
    }

    @Test
    void endedOrderHasNoNextStep() {
        StepInterpreter interpreter = createInterpreter(READ);
        runAttempt(interpreter);

        assertThatThrownBy(interpreter::executeNextStep).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "duplicate, Duplicate_Key, REJECTED, REJECTED",
        "duplicate, 1062, CONTINUE, PLACED",
        "duplicate, 23000, RETRY, VERSION_CONFLICT",
        "duplicate, deadlock, REJECTED, ERROR",
        "deadlock, deadlock, CONTINUE, DEADLOCK",
        "deadlock, deadlock, COMMIT, DEADLOCK",
        "deadlock, deadlock, SOLD_OUT, SOLD_OUT",
        "disconnected, 1062, REJECTED, ERROR"
    })
    void errorHandlerCommitsOnlyTransactionThatSurvived(String error, String key, Step.Then action, Reason expected) {
        assertThat(runOrder(READ, WRITE, createHandledStep("UPDATE " + error, key, action)))
                .isEqualTo(expected);
        assertThat(database.committedStock).isEqualTo(expected == Reason.PLACED ? 0 : 1);
    }

    @Test
    void sameTransactionRetryKeepsOnlyTransactionThatSurvived() {
        retry = Transaction.Retry.SAME_TRANSACTION;

        runAttempt(createInterpreter(createHandledStep("UPDATE duplicate", "1062", Step.Then.RETRY)));
        assertThat(database.callLog).doesNotContain("rollback", "close");
        runAttempt(createInterpreter(createHandledStep("UPDATE deadlock", "1062", Step.Then.RETRY)));
        assertThat(database.callLog).endsWith("rollback", "close");
    }
}
