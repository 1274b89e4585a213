package io.lockbench.adapters.http;

import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.service.CompiledCapture;
import io.lockbench.domain.workload.service.HttpInterpreter;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.vertx.core.Completable;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the steps of a trial's orders, as each one's {@link HttpInterpreter} directs. For use on the event loop only. */
final class OperationRunner {
    /** Just before the generator's own timeout, whose result would have no step latencies or captures. */
    private static final long RESPONSE_TIMEOUT_NANOS =
            TrialLoad.GRACE_PERIOD.minusMillis(50).toNanos();

    private final EventLoop loop;
    private final ServiceSessions sessions;
    private final ServiceVariables variables;
    private final ServiceResults results;
    private final ConnectionBalancer connections;
    private final long idOffset;
    private final int tracedValueCount;

    /** By operation, so that each one reaches every server whatever the mix. */
    private final long[] startedCounts;

    /** The unfinished orders that have a trace, oldest first. */
    private final SequencedSet<RunningOrder> tracedOrders = new LinkedHashSet<>();

    private final CompletableFuture<?> failure = new CompletableFuture<>();
    private final AtomicInteger pendingRequestCount = new AtomicInteger();

    private boolean timerScheduled;
    private boolean closed;

    OperationRunner(
            EventLoop loop,
            ServiceSessions sessions,
            ServiceResults results,
            ConnectionBalancer connections,
            long idOffset) {
        this.loop = loop;
        this.sessions = sessions;
        this.variables = sessions.requests.variables;
        this.results = results;
        this.connections = connections;
        this.idOffset = idOffset;

        this.tracedValueCount = variables.getTracedNames().size();
        this.startedCounts = new long[sessions.requests.operations.size()];
    }

    void startOrder(Order order, Consumer<OrderResult> callback) {
        startOrder(
                order, sessions.createOrderSession(order, idOffset), startedCounts[order.operationIndex()]++, callback);
    }

    /** Consecutive values of {@code serverNumber} select the servers in turn. */
    void startOrder(Order order, Session session, long serverNumber, Consumer<OrderResult> callback) {
        RunningOrder running = new RunningOrder(order, session, serverNumber, callback);
        if (running.trace != null) {
            tracedOrders.add(running);
            scheduleTimeout();
        }
        running.sendStep();
    }

    private void scheduleTimeout() {
        if (!timerScheduled && !tracedOrders.isEmpty()) {
            timerScheduled = true;
            loop.scheduleAt(tracedOrders.getFirst().getTimeoutNanos(), this::expireOverdueOrders);
        }
    }

    private void expireOverdueOrders() {
        while (!tracedOrders.isEmpty() && tracedOrders.getFirst().getTimeoutNanos() - loop.getNanos() <= 0) {
            tracedOrders.getFirst().endWithError(Reason.NO_ANSWER, "no response after storm.deadline");
        }
        timerScheduled = false;
        scheduleTimeout();
    }

    /** Completes exceptionally if a capture has never matched. */
    CompletableFuture<?> getFailure() {
        return failure;
    }

    /** Thread-safe. */
    boolean hasPendingRequests() {
        return pendingRequestCount.get() > 0;
    }

    void close() {
        closed = true;
        tracedOrders.clear();
        connections.close();
    }

    /** One order. All of its steps go to one server unless it fails over, and a step's latency starts when the previous step ends. */
    private final class RunningOrder implements Completable<ConnectionGroup.Response> {
        private final Order order;
        private final Consumer<OrderResult> callback;
        private final ServiceRequests.Sequence operation;
        private final Session session;
        private final HttpInterpreter interpreter;
        private long serverNumber;
        private int failoverCount;
        private final @Nullable StepTrace trace;
        private long stepStartNanos;
        private boolean stepSent;
        private boolean ended;

        RunningOrder(Order order, Session session, long serverNumber, Consumer<OrderResult> callback) {
            this.order = order;
            this.callback = callback;
            this.operation = sessions.requests.operations.get(order.operationIndex());
            int stepCount = operation.steps().size();
            this.trace = stepCount > 1 || tracedValueCount > 0 ? new StepTrace(stepCount, tracedValueCount) : null;
            this.stepStartNanos = trace == null ? 0 : loop.getNanos();
            this.session = session;
            this.interpreter = new HttpInterpreter(operation.steps(), session.getValues());
            this.serverNumber = serverNumber;
        }

        long getTimeoutNanos() {
            return order.deadlineNanos() + RESPONSE_TIMEOUT_NANOS;
        }

        void sendStep() {
            ConnectionBalancer.Server server = connections.selectServer(serverNumber);
            ConnectionGroup.Request request;
            try {
                request = operation
                        .renderers()
                        .get(interpreter.getStepIndex())
                        .renderRequest(session, server.pathPrefix());
            } catch (UnsendableValueException e) {
                // A callback must not run within the call that submitted the order.
                loop.executeOnLoop(() -> endWithError(Reason.ERROR, String.valueOf(e.getMessage())));
                return;
            }
            stepSent = true;
            pendingRequestCount.incrementAndGet();
            server.connections().sendRequest(request, this);
        }

        @Override
        public void complete(ConnectionGroup.Response response, @Nullable Throwable error) {
            pendingRequestCount.decrementAndGet();
            if (ended || closed) {
                return;
            }
            try {
                if (error == null) {
                    acceptResponse(new ParsedResponse(response, ConnectionGroup.MAX_LOAD_BODY_BYTES));
                } else {
                    acceptError(error);
                }
            } catch (RuntimeException e) {
                failure.completeExceptionally(e);
            }
        }

        private void acceptResponse(ParsedResponse response) {
            int stepIndex = interpreter.getStepIndex();
            HttpInterpreter.Transition transition = interpreter.acceptResponse(response);
            sessions.requests.secrets.recordStep(session, response);
            switch (transition) {
                case HttpInterpreter.Advance() -> {
                    session.storeCookies(response);
                    recordStep(stepIndex);
                    stepSent = false;
                    if (isPastDeadline()) {
                        endWithError(Reason.DEADLINE, "storm.deadline passed before step " + (stepIndex + 2));
                    } else {
                        sendStep();
                    }
                }
                case HttpInterpreter.Repeat(Duration delay) -> {
                    session.storeCookies(response);
                    repeatStep(delay, "HTTP " + response.getStatus());
                }
                case HttpInterpreter.End(Reason reason) ->
                    endOrder(results.createResponseResult(order, stepIndex, reason, session, response));
                case HttpInterpreter.MissingCapture(CompiledCapture capture) -> {
                    if (!capture.hasMatched()) {
                        throw interpreter
                                .getStep()
                                .template()
                                .origin()
                                .createError(
                                        sessions.createSample(session, response).formatMissingCapture(capture));
                    }
                    endOrder(ServiceResults.createResult(
                            Reason.UNLISTED_RESPONSE,
                            "the capture %s matched nothing: HTTP %s"
                                    .formatted(capture.getName(), response.getStatus())));
                }
            }
        }

        private void acceptError(Throwable error) {
            if (connections.shouldFailOver(error, failoverCount)) {
                failoverCount++;
                serverNumber++;
                sendStep();
                return;
            }
            String message = results.describeError(error);
            HttpInterpreter.Transition transition =
                    interpreter.acceptError(!(error instanceof ConnectionGroup.ConnectFailedException));
            if (transition instanceof HttpInterpreter.Repeat(Duration delay)) {
                repeatStep(delay, message);
            } else {
                endOrder(ServiceResults.createResult(((HttpInterpreter.End) transition).reason(), message));
            }
        }

        private void repeatStep(Duration delay, String lastResponse) {
            long nowNanos = loop.getNanos();
            loop.scheduleAt(nowNanos + Math.min(delay.toNanos(), order.deadlineNanos() - nowNanos), () -> {
                if (closed || ended) {
                    return;
                }
                if (isPastDeadline()) {
                    endWithError(
                            Reason.DEADLINE,
                            "poll matched no outcome before storm.deadline: the last attempt got " + lastResponse);
                } else {
                    sendStep();
                }
            });
        }

        private boolean isPastDeadline() {
            return loop.getNanos() - order.deadlineNanos() >= 0;
        }

        private void recordStep(int stepIndex) {
            if (trace != null) {
                long nowNanos = loop.getNanos();
                trace.recordStep(stepIndex, nowNanos - stepStartNanos);
                stepStartNanos = nowNanos;
            }
        }

        void endWithError(Reason stepReason, String message) {
            if (!ended) {
                endOrder(ServiceResults.createResult(
                        interpreter.endOperation(stepReason).reason(), message));
            }
        }

        private void endOrder(OrderResult result) {
            ended = true;
            if (trace == null) {
                callback.accept(result);
                return;
            }
            // A step that was never sent has no latency.
            if (stepSent) {
                recordStep(interpreter.getStepIndex());
            }
            variables.copyToTrace(session.getValues(), trace);
            tracedOrders.remove(this);
            callback.accept(result.withStepTrace(trace));
        }
    }
}
