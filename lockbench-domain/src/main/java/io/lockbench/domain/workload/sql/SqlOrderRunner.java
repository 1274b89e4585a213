package io.lockbench.domain.workload.sql;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.ViolationCollector;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderAttempt;
import io.lockbench.domain.workload.order.OrderContext;
import io.lockbench.domain.workload.order.OrderProcessor;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a user's operation for each order, through its attempts, and collects the violations that its steps find. */
public final class SqlOrderRunner {
    private final List<CompiledOperation> operations;
    private final ParameterSampler sampler;
    private final OrderProcessor processor;
    private final ViolationCollector violations = new ViolationCollector();

    /** Receives the branches that an order takes. */
    public interface BranchListener {
        void onBranchTaken(int stepIndex, Step.Then action);
    }

    public SqlOrderRunner(List<CompiledOperation> operations, ParameterSampler sampler, OrderProcessor processor) {
        this.operations = operations;
        this.sampler = sampler;
        this.processor = processor;
    }

    public OrderResult placeOrder(Order order, SessionSource sessions, BranchListener branchListener) {
        try (Attempts attempts = new Attempts(order, sessions, branchListener)) {
            return attempts.completeResult(processor.placeOrder(order, attempts));
        }
    }

    /** {@link Rule#NO_LEAKED_LOCK} is listed only if violated: it says nothing about the data, so it is no evidence for a pass. */
    public synchronized Audit createAudit() {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        if (operations.stream()
                .flatMap(operation -> operation.settings().steps().stream())
                .anyMatch(Step::checksResult)) {
            rules.add(Rule.RESULT_IS_RIGHT);
        }
        violations.getViolations().forEach(violation -> rules.add(violation.rule()));
        return Audit.of(List.copyOf(rules), violations.getViolations());
    }

    private synchronized void recordViolation(Counterexample counterexample) {
        violations.addViolation(
                counterexample instanceof Counterexample.LeakedLock ? Rule.NO_LEAKED_LOCK : Rule.RESULT_IS_RIGHT,
                1,
                counterexample);
    }

    private Variables createArguments(Order order) {
        Variables arguments = Variables.createForOrder(order);
        List<String> names = sampler.getVariableNames();
        Object[] values = sampler.sampleValues(order.seed(), order.id());
        for (int index = 0; index < values.length; index++) {
            arguments.setBuiltIn(names.get(index), values[index]);
        }
        return arguments;
    }

    private @Nullable ErrorInfo maskSecrets(@Nullable ErrorInfo error, Order order) {
        return error == null || error.detail() == null
                ? error
                : new ErrorInfo(error.kind(), sampler.maskSecrets(error.detail(), order.seed(), order.id()));
    }

    /** One order's attempts. */
    private final class Attempts implements OrderAttempt, StepListener, AutoCloseable {
        private final Order order;
        private final SessionSource sessions;
        private final BranchListener branchListener;
        private @Nullable StepInterpreter interpreter;

        Attempts(Order order, SessionSource sessions, BranchListener branchListener) {
            this.order = order;
            this.sessions = sessions;
            this.branchListener = branchListener;
        }

        @Override
        public void onViolation(Counterexample counterexample) {
            recordViolation(
                    counterexample instanceof Counterexample.WrongResult(long id, String condition, String text)
                            ? new Counterexample.WrongResult(id, condition, sampler.maskSecrets(text, order.seed(), id))
                            : counterexample);
        }

        @Override
        public void onBranchTaken(int stepIndex, Step.Then action) {
            branchListener.onBranchTaken(stepIndex, action);
        }

        @Override
        public Reason attemptOrder(OrderContext context) {
            if (interpreter == null) {
                interpreter = new StepInterpreter(
                        operations.get(order.operationIndex()), sessions, context, createArguments(order), this);
            }
            while (true) {
                if (interpreter.executeNextStep() instanceof StepResult.Ended(Reason reason, ErrorInfo error)) {
                    if (error != null) {
                        throw new AttemptFailedException(reason, error);
                    }
                    return reason;
                }
            }
        }

        OrderResult completeResult(OrderResult result) {
            if (interpreter == null) {
                return result;
            }
            StepResult.Ended outcome =
                    interpreter.resolveOutcome(new StepResult.Ended(result.reason(), result.error()));
            return new OrderResult(
                    outcome.reason(),
                    result.attempts(),
                    result.deadlocks(),
                    result.stockRead(),
                    result.reservationReleased(),
                    result.timings(),
                    result.timestamps(),
                    maskSecrets(outcome.error(), order),
                    interpreter.getTrace());
        }

        @Override
        public void close() {
            if (interpreter != null) {
                interpreter.close();
            }
        }
    }
}
