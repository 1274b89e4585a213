package io.lockbench.domain.workload.sql;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Origin;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs the steps of one order against a {@link FakeDatabase}. */
abstract class StepInterpreterFixture {
    static final Step READ = createStep("SELECT stock");
    static final Step WRITE = createStep("UPDATE :stock");
    static final Step COMMIT = createStep("commit");
    static final Step DEADLOCK = createStep("UPDATE deadlock");
    static final Step RELEASE = createStep("DO RELEASE_LOCK");

    final FakeDatabase database = new FakeDatabase();
    final List<Counterexample> violations = new ArrayList<>();
    boolean autocommit;
    Transaction.Retry retry = Transaction.Retry.NEW_TRANSACTION;
    List<Step> finallySteps = List.of();
    Duration timeout = Durations.HOUR;

    static Step createStep(String run) {
        return new Step(run, null, null);
    }

    static Step createHandledStep(String run, String errorKey, Step.Then action) {
        return new Step(run, null, null, Map.of(errorKey, action), null, Origin.UNKNOWN);
    }

    StepInterpreter createInterpreter(Step... steps) {
        Transaction transaction = new Transaction(
                DatabaseSettings.Isolation.REPEATABLE_READ,
                retry,
                Transaction.Schema.SHARED,
                null,
                List.of(),
                List.of(steps),
                autocommit,
                finallySteps);
        Order order = new Order(7, 1, 1, System.nanoTime() + timeout.toNanos());
        return new StepInterpreter(
                CompiledOperation.compileOperations(Map.of(), transaction, List.of(), DatabaseEngine.MYSQL)
                        .getFirst(),
                database,
                new OrderContext(order, Duration.ZERO),
                Variables.createForOrder(order),
                violations::add);
    }

    static StepResult.Ended runAttempt(StepInterpreter interpreter) {
        while (true) {
            if (interpreter.executeNextStep() instanceof StepResult.Ended ended) {
                return ended;
            }
        }
    }

    /** Returns the order's reason after one attempt. */
    Reason runOrder(Step... steps) {
        try (StepInterpreter interpreter = createInterpreter(steps)) {
            return interpreter.resolveOutcome(runAttempt(interpreter)).reason();
        }
    }
}
