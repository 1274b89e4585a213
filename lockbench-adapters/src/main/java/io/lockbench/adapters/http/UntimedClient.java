package io.lockbench.adapters.http;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Sends the requests before and after the load to one URL of a service, on connections of its own. */
final class UntimedClient {
    private static final int CONCURRENT_TASK_COUNT = 4;
    private static final int MAX_BODY_BYTES = 8 << 20;

    private final EventLoop loop;
    private final ServiceEndpoint endpoint;
    private final Redactor redactor;
    private final RetryPolicy policy;
    private final ConnectionGroup connections;

    UntimedClient(EventLoop loop, ServiceEndpoint endpoint, Redactor redactor, RetryPolicy policy) {
        this.loop = loop;
        this.endpoint = endpoint;
        this.redactor = redactor;
        this.policy = policy;
        this.connections = new ConnectionGroup(loop, endpoint.address(), MAX_BODY_BYTES);
    }

    /**
     * Runs {@code task} on the loop for each index below {@code count}, and then closes the connections. No response is
     * read after the first failure, which is thrown as an {@link EnvironmentException} unless it is invalid input.
     */
    void runTasks(String key, int count, int requestsPerTask, IntFunction<Future<?>> task) {
        try {
            loop.callOnLoop(
                    "request " + key,
                    policy.getMaxDuration().multipliedBy((long) count * requestsPerTask + 1),
                    () -> EventLoop.runForEachIndex(count, CONCURRENT_TASK_COUNT, task)
                            .andThen(_ -> connections.close()));
        } catch (EnvironmentException e) {
            throw e.getCause() instanceof InvalidInputException invalidInput ? invalidInput : e;
        } finally {
            loop.executeOnLoop(connections::close);
        }
    }

    /** Sends the request that {@code requestFactory} creates for the URL's path prefix. For use in a task only. */
    Future<ParsedResponse> sendRequest(Function<String, ConnectionGroup.Request> requestFactory) {
        return policy.sendWithRetries(loop, connections, () -> requestFactory.apply(endpoint.pathPrefix()))
                .recover(redactor::redactFailure)
                .compose(response -> connections.isClosed()
                        ? Future.failedFuture("another request failed")
                        : Future.succeededFuture(new ParsedResponse(response, MAX_BODY_BYTES)));
    }
}
