package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.service.LoginUsers;
import io.lockbench.domain.workload.service.ServiceVariables;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The sessions of one trial, after its reset and logins. Thread-safe. */
public final class ServiceSessions {
    final ServiceRequests requests;
    private final Session firstSession;
    private final Map<Long, Session> sessionsByUserIndex;
    private final Map<String, Object> resetCaptures = new LinkedHashMap<>();

    /** {@code sessionsByUserIndex} is empty if all orders use {@code firstSession}. */
    ServiceSessions(
            ServiceRequests requests,
            Session resetSession,
            Session firstSession,
            Map<Long, Session> sessionsByUserIndex) {
        this.requests = requests;
        this.firstSession = firstSession;
        this.sessionsByUserIndex = sessionsByUserIndex;
        for (String name : ServiceVariables.listCaptureNames(requests.settings.listResetRequests())) {
            resetCaptures.put(name, requireNonNull(resetSession.getValues()[requests.variables.getIndex(name)]));
        }
        Stream.concat(Stream.of(resetSession, firstSession), sessionsByUserIndex.values().stream())
                .forEach(requests.secrets::recordSession);
    }

    /** Creates the sessions of a service that has no login, and whose reset captures nothing. */
    public static ServiceSessions createAnonymous(ServiceRequests requests) {
        Session session = requests.createSession();
        return new ServiceSessions(requests, session, session, Map.of());
    }

    /** Returns the values that the reset captured, as SQL parameters. */
    public Map<String, Object> getResetCaptures() {
        Map<String, Object> parameters = new LinkedHashMap<>(resetCaptures);
        parameters.replaceAll((_, value) -> ParsedResponse.toSqlValue(value));
        return parameters;
    }

    /** Creates the session of a probe, stock or state read, which uses the first user's login. */
    Session createReadSession(int product) {
        return firstSession.copyWithUniqueId(product);
    }

    /** Creates the session of an order or its lookup. The service knows the order by its id plus {@code idOffset}. */
    Session createOrderSession(Order order, long idOffset) {
        return createOrderSession(order, idOffset, requests.variables.getSampler());
    }

    Session createOrderSession(Order order, long idOffset, ParameterSampler sampler) {
        Session session = new Session(sessionsByUserIndex.isEmpty() ? firstSession : getUserSession(order, sampler));
        requests.variables.setBuiltIns(session.getValues(), idOffset + order.id(), order.product(), order.quantity());
        requests.variables.setParameters(session.getValues(), order, sampler);
        return session;
    }

    /** Creates the first user's session for an order that is never sent. */
    Session createUnsentOrderSession(long id, int quantity) {
        Session session = new Session(firstSession);
        requests.variables.setBuiltIns(session.getValues(), id, 1, quantity);
        return session;
    }

    private Session getUserSession(Order order, ParameterSampler sampler) {
        long userIndex = sampler.sampleIndex(LoginUsers.PARAMETER_NAME, order.seed(), order.id());
        return requireNonNull(sessionsByUserIndex.get(userIndex), "the order's user was not logged in");
    }

    /** Describes {@code response} in one line, without the secrets of {@code session} or of any other one. */
    ResponseSample createSample(Session session, ParsedResponse response) {
        return ResponseSample.createRedacted(requests.secrets, session, response);
    }
}
