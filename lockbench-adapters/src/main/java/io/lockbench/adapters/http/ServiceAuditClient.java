package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.service.OrderLookupResults;
import io.lockbench.domain.workload.service.StateSource;
import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Sends the untimed reads to a user's service. Throws {@link EnvironmentException} if the response is still unexpected
 * after any retries.
 */
public final class ServiceAuditClient {
    private final EventLoop loop;
    private final ServiceSessions sessions;
    private final ServiceRequests requests;
    private final RetryPolicy policy;

    /** One response, and the session that requested it. */
    private final class Exchange {
        final Session session;
        final ParsedResponse response;

        Exchange(Session session, ParsedResponse response) {
            this.session = session;
            this.response = response;
        }

        String formatSample() {
            return sessions.createSample(session, response).formatResponse();
        }

        EnvironmentException createMismatchException(String expected) {
            return new EnvironmentException("expected %s, but got %s".formatted(expected, formatSample()));
        }

        /** Returns a missing node if the response has no value at {@code pointer}. */
        JsonNode getField(String pointer) {
            if (response.findBodyError() != null) {
                throw new EnvironmentException(
                        "got HTTP %s, but %s".formatted(response.getStatus(), response.findBodyError()));
            }
            // An order would otherwise count as not stored.
            if (response.getJson().isMissingNode() && response.getBody().startsAsJson()) {
                throw createMismatchException("valid JSON");
            }
            return response.getJson().at(pointer);
        }
    }

    public ServiceAuditClient(EventLoop loop, ServiceSessions sessions) {
        this(loop, sessions, RetryPolicy.READ_ONLY);
    }

    ServiceAuditClient(EventLoop loop, ServiceSessions sessions, RetryPolicy policy) {
        this.loop = loop;
        this.sessions = sessions;
        this.requests = sessions.requests;
        this.policy = policy;
    }

    /** Sends one read to each URL, because a wrong path would otherwise be reported as read failures under load. */
    public void validateRead() {
        RequestRenderer read = requests.read;
        if (read == null) {
            return;
        }
        for (ServiceEndpoint endpoint : requests.endpoints) {
            sendRequests("service.read", endpoint, read, 1, _ -> sessions.createReadSession(0), (exchange, _) -> {
                if (!exchange.response.isSuccess()) {
                    throw exchange.createMismatchException("a 2xx");
                }
            });
        }
    }

    /** Stores each product's stock in {@code stockLevels}. After a failure, it contains the values read so far. */
    public void readStock(int productCount, Map<Integer, Long> stockLevels) {
        String pointer =
                requireNonNullElse(requireNonNull(requests.settings.stock()).json(), "");
        sendRequests(
                "service.stock",
                requests.endpoints.getFirst(),
                requireNonNull(requests.stock),
                productCount,
                sessions::createReadSession,
                (exchange, product) -> stockLevels.put(product, parseStock(exchange, pointer)));
    }

    private static long parseStock(Exchange exchange, String pointer) {
        JsonNode field = exchange.response.isSuccess() ? exchange.getField(pointer) : null;
        try {
            String text = field != null && (field.isNumber() || field.isString()) ? field.asString() : "";
            // The length check bounds the cost of parsing.
            return new BigDecimal(text.length() <= 100 ? text : "").longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw exchange.createMismatchException(
                    "an integer" + (pointer.isEmpty() ? " (set json to its JSON pointer)" : " at " + pointer));
        }
    }

    /** Returns the value of the state {@code name}, as an SQL parameter. */
    public Object readState(String name, StateSource source) {
        AtomicReference<Object> value = new AtomicReference<>();
        sendRequests(
                "service.state." + name,
                requests.endpoints.getFirst(),
                requireNonNull(requests.stateByName.get(name)),
                1,
                _ -> sessions.createReadSession(0),
                (exchange, _) -> value.set(ParsedResponse.toSqlValue(parseState(exchange, source.json()))));
        return requireNonNull(value.get());
    }

    private static Object parseState(Exchange exchange, @Nullable String pointer) {
        if (!exchange.response.isSuccess()) {
            throw exchange.createMismatchException("a 2xx");
        }
        JsonNode field = exchange.getField(requireNonNullElse(pointer, ""));
        if (pointer == null && field.isMissingNode()) {
            return exchange.response.getText().strip();
        }
        Object value = exchange.response.findValue(requireNonNullElse(pointer, ""));
        if (value == null || (pointer == null && field.isObject())) {
            throw exchange.createMismatchException(
                    pointer == null ? "one value (set json to its JSON Pointer)" : "a value at " + pointer);
        }
        return value;
    }

    /** Throws {@link InvalidInputException} if the lookup finds the order {@code unsentId}, because it could then never fail. */
    public void validateLookup(long unsentId, int quantity) {
        sendLookups(1, _ -> sessions.createUnsentOrderSession(unsentId, quantity), (exchange, _) -> {
            if (isStored(exchange)) {
                throw new InvalidInputException(
                        ("service.order found order %s, which was never sent, so it cannot detect a missing order."
                                        + " Set service.order.json to the JSON Pointer of a field that is absent, null, false, 0 or empty for a missing order"
                                        + " (such as /count, or /0 for a list), or set service.order.path to a path that returns 404 for it. Response: %s")
                                .formatted(unsentId, exchange.formatSample()));
            }
        });
    }

    /**
     * Looks up each order in {@code history}, as the user who sent it. After a failure, {@code results} contains the
     * completed lookups.
     */
    public void lookUpOrders(OrderHistory history, int quantity, long idOffset, long seed, OrderLookupResults results) {
        AtomicReference<@Nullable Exchange> placedOrderExchange = new AtomicReference<>();
        sendLookups(
                (int) history.getLastId(),
                id -> sessions.createOrderSession(
                        new Order(id, history.getProduct(id), quantity, 0, 0, seed), idOffset),
                (exchange, id) -> {
                    results.recordLookup(id, isStored(exchange));
                    if (history.getStatus(id) == Status.PLACED) {
                        placedOrderExchange.compareAndSet(null, exchange);
                    }
                });

        Exchange sample = placedOrderExchange.get();
        if (!results.hasFoundAny() && sample != null) {
            throw new EnvironmentException(
                    "service.order found none of the placed orders, so its path or json setting is incorrect, or the service stores no orders. Sample response: "
                            + sample.formatSample());
        }
    }

    private void sendLookups(int count, IntFunction<Session> sessionFactory, ObjIntConsumer<Exchange> reader) {
        sendRequests(
                "service.order",
                requests.endpoints.getFirst(),
                requireNonNull(requests.lookup),
                count,
                sessionFactory,
                reader);
    }

    private boolean isStored(Exchange exchange) {
        if (exchange.response.getStatus() == 404) {
            return false;
        }
        if (!exchange.response.isSuccess()) {
            throw exchange.createMismatchException("a 2xx or 404");
        }
        String pointer = requireNonNull(requests.settings.order()).json();
        return pointer == null || !isFalseOrEmpty(exchange.getField(pointer));
    }

    private static boolean isFalseOrEmpty(JsonNode field) {
        return switch (field.getNodeType()) {
            case BOOLEAN -> !field.booleanValue();
            case NUMBER -> field.decimalValue().signum() == 0;
            // Some database drivers return a count as a string.
            case STRING -> field.asString().isEmpty() || field.asString().equals("0");
            default -> field.isEmpty();
        };
    }

    /** Sends a request for each number from 1 to {@code count}. */
    private void sendRequests(
            String key,
            ServiceEndpoint endpoint,
            RequestRenderer renderer,
            int count,
            IntFunction<Session> sessionFactory,
            ObjIntConsumer<Exchange> reader) {
        UntimedClient client = new UntimedClient(loop, endpoint, requests.secrets.getRedactor(), policy);
        client.runTasks(key, count, 1, index -> {
            Session session = sessionFactory.apply(index + 1);
            return client.sendRequest(pathPrefix -> {
                        ConnectionGroup.Request request = renderer.renderRequest(session, pathPrefix);
                        // The service could otherwise replay the response to the order, or to an earlier attempt.
                        renderer.replaceIdempotencyKeys(request, session.copyWithUniqueId(0));
                        return request;
                    })
                    .map(response -> {
                        reader.accept(new Exchange(session, response), index + 1);
                        return true;
                    });
        });
    }
}
