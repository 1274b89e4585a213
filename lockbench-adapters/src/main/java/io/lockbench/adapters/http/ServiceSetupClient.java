package io.lockbench.adapters.http;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Waits;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.service.CompiledCapture;
import io.lockbench.domain.workload.service.HttpStep;
import io.lockbench.domain.workload.service.LoginUsers;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ResetStep;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Resets a user's service and logs its users in. These requests may change data, so none is retried. */
public record ServiceSetupClient(EventLoop loop, ServiceRequests requests) {
    /** {@code userIndex} is the index of the value or row of the parameter {@code user}. */
    private record Login(Session session, long userIndex) {}

    /**
     * Runs the reset, waits for {@code service.settle}, and logs in the users that a trial with {@code seed} can use.
     *
     * @param stepRunner runs a reset step that is not a request
     */
    public ServiceSessions prepareSessions(StormSettings storm, long seed, Consumer<ResetStep> stepRunner) {
        return prepareSessions(() -> LoginUsers.selectIndexes(requests.mix, storm, seed), stepRunner);
    }

    /** Logs in the users with the indexes of {@code userIndexes}. */
    public ServiceSessions prepareSessions(Supplier<long[]> userIndexes, Consumer<ResetStep> stepRunner) {
        Session resetSession = resetService(stepRunner);
        if (requests.login.steps().isEmpty()) {
            return new ServiceSessions(requests, resetSession, resetSession, Map.of());
        }
        if (!requests.mix.parameters().containsKey(LoginUsers.PARAMETER_NAME)) {
            Session session = new Session(resetSession);
            logIn(List.of(new Login(session, 0)));
            return new ServiceSessions(requests, resetSession, session, Map.of());
        }

        // A value that is listed twice logs in once, because a second login may end the first session.
        Map<List<Object>, Login> loginsByUser = new LinkedHashMap<>();
        Map<Long, Session> sessionsByIndex = new HashMap<>();
        for (long index : userIndexes.get()) {
            Session session = new Session(resetSession);
            requests.variables.setParameter(session.getValues(), LoginUsers.PARAMETER_NAME, index);
            sessionsByIndex.put(
                    index,
                    loginsByUser
                            .computeIfAbsent(
                                    requests.variables.getSampler().getValues(LoginUsers.PARAMETER_NAME, index),
                                    _ -> new Login(session, index))
                            .session());
        }
        List<Login> logins = List.copyOf(loginsByUser.values());
        logIn(logins);
        return new ServiceSessions(requests, resetSession, logins.getFirst().session(), sessionsByIndex);
    }

    private Session resetService(Consumer<ResetStep> stepRunner) {
        Session session = requests.createSession();
        int requestCount = 0;
        for (ResetStep step : requests.settings.listResetSteps()) {
            if (step.path() == null) {
                stepRunner.accept(step);
                continue;
            }
            int stepIndex = requestCount++;
            UntimedClient client = createClient();
            client.runTasks(
                    "service.reset",
                    1,
                    1,
                    _ -> sendStep(client, requests.reset, stepIndex, session, /* isLogin= */ false));
        }
        // An administrator's cookie must not reach the users.
        session.discardCookies();
        Waits.sleep(requests.settings.listResetSteps().isEmpty() ? Duration.ZERO : requests.settings.settle());
        return session;
    }

    private void logIn(List<Login> logins) {
        UntimedClient client = createClient();
        int stepCount = requests.login.steps().size();
        client.runTasks(
                "service.login",
                logins.size(),
                stepCount,
                index -> EventLoop.runForEachIndex(
                                stepCount,
                                1,
                                stepIndex -> sendStep(
                                        client,
                                        requests.login,
                                        stepIndex,
                                        logins.get(index).session(),
                                        /* isLogin= */ true))
                        .recover(failure -> Future.failedFuture(addUserLocation(failure, logins.get(index)))));
        requests.settings.login().stream()
                .filter(ServiceSetupClient::isUncheckedPasswordForm)
                .findFirst()
                .ifPresent(form -> logins.forEach(login -> checkLoggedIn(form, login)));
    }

    private Throwable addUserLocation(Throwable failure, Login login) {
        return switch (failure) {
            case InvalidInputException _ -> new InvalidInputException(failure.getMessage() + formatUserLocation(login));
            case EnvironmentException _ -> new EnvironmentException(failure.getMessage() + formatUserLocation(login));
            default -> failure;
        };
    }

    /** Returns a sentence that identifies the user without its values, or an empty string if there is only one login. */
    private String formatUserLocation(Login login) {
        Parameter user = requests.mix.parameters().get(LoginUsers.PARAMETER_NAME);
        if (user == null) {
            return "";
        }
        return user.csv() == null
                ? ". The login used value %s of user".formatted(login.userIndex() + 1)
                : ". The login used the row at " + user.csv().formatLocation(login.userIndex());
    }

    /** A web form usually answers a wrong password with 200 and the same page. */
    private static boolean isUncheckedPasswordForm(RequestTemplate step) {
        return step.outcomes() == null
                && step.capture().isEmpty()
                && step.form().keySet().stream()
                        .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains("passw"));
    }

    private void checkLoggedIn(RequestTemplate form, Login login) {
        if (ServiceVariables.listCaptureNames(requests.settings.login()).isEmpty()
                && login.session().getCookies().getValues().isEmpty()) {
            throw form.origin()
                    .createError(
                            "service.login got no cookie and captures nothing, so the password may be wrong. If the login succeeded, add outcomes: {placed: [200]} to the step"
                                    + formatUserLocation(login));
        }
    }

    private UntimedClient createClient() {
        return new UntimedClient(
                loop, requests.endpoints.getFirst(), requests.secrets.getRedactor(), RetryPolicy.SINGLE_ATTEMPT);
    }

    private Future<?> sendStep(
            UntimedClient client, ServiceRequests.Sequence sequence, int stepIndex, Session session, boolean isLogin) {
        HttpStep step = sequence.steps().get(stepIndex);
        return client.sendRequest(pathPrefix -> {
                    ConnectionGroup.Request request =
                            sequence.renderers().get(stepIndex).renderRequest(session.copyWithUniqueId(0), pathPrefix);
                    if (isLogin) {
                        Set<String> publicValues = listPublicValues(session);
                        session.addCredentials(
                                RequestValues.listValues(request).filter(value -> !publicValues.contains(value)));
                    }
                    // A started service may log them, even if this step fails.
                    requests.secrets.recordSession(session);
                    return request;
                })
                .map(response -> {
                    readResponse(step, session, response, isLogin);
                    return true;
                });
    }

    /** Returns the values that are not secret even in a login, such as a numeric user id. */
    private Set<String> listPublicValues(Session session) {
        return requests.variables.getSampler().getVariableNames().stream()
                .filter(name -> !requests.secrets.getNames().contains(name))
                .map(name -> String.valueOf(session.getValues()[requests.variables.getIndex(name)]))
                .collect(Collectors.toSet());
    }

    private void readResponse(HttpStep step, Session session, ParsedResponse response, boolean isLogin) {
        CompiledCapture unmatched = step.captureValues(response, session.getValues());
        Reason reason = step.classifier().findReason(response);
        boolean listsPlaced = step.classifier().listsReason(Reason.PLACED);
        if (reason != Reason.PLACED && (reason != null || listsPlaced || !response.isSuccess())) {
            String redirectHint = isLogin && response.getStatus() / 100 == 3
                    ? ". If only a successful login gets this redirect, add outcomes: {placed: [%s]} to the step"
                            .formatted(response.getStatus())
                    : "";
            String problem = "expected %s, but got %s%s"
                    .formatted(
                            step.template().outcomes() == null ? "a 2xx" : "a response that the step's outcomes accept",
                            ResponseSample.createRedacted(requests.secrets, session, response)
                                    .formatResponse(),
                            redirectHint);
            Origin origin = step.template().origin();
            throw isLogin && response.getStatus() / 100 == 4
                    ? origin.createError("service.login was refused: " + problem)
                    : new EnvironmentException("%s (%s)".formatted(problem, origin.location()));
        }
        if (unmatched != null) {
            throw step.template()
                    .origin()
                    .createError(ResponseSample.createRedacted(requests.secrets, session, response)
                            .formatMissingCapture(unmatched));
        }
        session.storeCookies(response);
    }
}
