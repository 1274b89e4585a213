package io.lockbench.adapters.http;

import io.lockbench.adapters.ErrorMessages;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Timings;
import io.lockbench.domain.workload.mix.OperationSettings;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Creates the results of a trial's orders and reads. The recorders keep one sample per kind, so only the first response
 * of each kind is redacted. Thread-safe.
 */
final class ServiceResults {
    private static final int MAX_CACHED_ERROR_COUNT = 100;
    private static final OrderResult PLACED = createResult(Reason.PLACED, null);

    /** {@code step} is the step's position among all operations. */
    private record ResponseKind(int step, Reason reason, int status) {}

    private final Map<ResponseKind, OrderResult> resultsByKind = new ConcurrentHashMap<>();
    private final Map<Integer, ReadResult> failedReadsByStatus = new ConcurrentHashMap<>();
    private final Map<String, String> redactedErrors = new ConcurrentHashMap<>();
    private final ServiceSessions sessions;

    ServiceResults(ServiceSessions sessions) {
        this.sessions = sessions;
    }

    static OrderResult createResult(Reason reason, @Nullable String error) {
        return new OrderResult(
                reason,
                1,
                0,
                OrderResult.NOT_READ,
                false,
                Timings.NONE,
                null,
                error == null ? null : ErrorMessages.parseMessage(error));
    }

    OrderResult createResponseResult(
            Order order, int stepIndex, Reason reason, Session session, ParsedResponse response) {
        if (reason == Reason.PLACED) {
            return PLACED;
        }
        return resultsByKind.computeIfAbsent(
                new ResponseKind(
                        order.operationIndex() * OperationSettings.MAX_STEP_COUNT + stepIndex,
                        reason,
                        response.getStatus()),
                _ -> createResult(reason, describeResponse(reason, session, response)));
    }

    private String describeResponse(Reason reason, Session session, ParsedResponse response) {
        String sample = sessions.createSample(session, response).formatResponse();
        if (reason != Reason.UNLISTED_RESPONSE) {
            return sample;
        }
        if (response.getStatus() / 100 == 3) {
            return "%s. Add %s to service.outcomes.placed if it always means that the order was placed"
                    .formatted(sample, response.getStatus());
        }
        return response.findBodyError() == null
                ? sample
                : "HTTP %s with an unreadable body: %s".formatted(response.getStatus(), response.findBodyError());
    }

    ReadResult createReadResult(Session session, ConnectionGroup.Response response) {
        return response.isSuccess()
                ? ReadResult.of(0)
                : failedReadsByStatus.computeIfAbsent(
                        response.status(),
                        _ -> ReadResult.createFailed(sessions.createSample(
                                        session, new ParsedResponse(response, ConnectionGroup.MAX_LOAD_BODY_BYTES))
                                .formatResponse()));
    }

    String describeError(Throwable error) {
        if (redactedErrors.size() >= MAX_CACHED_ERROR_COUNT) {
            redactedErrors.clear();
        }
        return redactedErrors.computeIfAbsent(
                ConnectionGroup.describeError(error), sessions.requests.secrets.getRedactor()::redactSecrets);
    }
}
