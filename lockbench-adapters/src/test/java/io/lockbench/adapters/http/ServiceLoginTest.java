package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Logins and their cookies. */
class ServiceLoginTest extends AbstractOperationTest {
    @Test
    void loginCookiesStayAndOperationCookiesEndWithTheOperation() throws IOException {
        startTrial(
                """
                service.reset.path: /reset
                service.login: [{path: /login, outcomes.placed: 302, capture: {token: {header: Set-Cookie, regex: '=(\\w+)'}}}]
                service.headers.Authorization: Bearer ${token}
                service.outcomes.placed: 201
                operations.buy.steps: [{path: /cart}, {path: /pay}]
                """,
                respondWithHeader(200, "Set-Cookie", "admin=1"),
                respondWithHeader(302, "Set-Cookie", "sid=abc; Path=/; HttpOnly"),
                respondWithHeader(200, "Set-Cookie", "cart=7"),
                respondWith(201, ""),
                respondWithHeader(200, "Set-Cookie", "sid=; Max-Age=0"));

        sendOrder();
        sendOrder();

        assertThat(listHeaders("Cookie"))
                .containsExactly("null", "null", "sid=abc", "sid=abc; cart=7", "sid=abc", "null");
        assertThat(listHeaders("Authorization")).startsWith("null", "null", "Bearer abc");
    }

    @Test
    void refusesLoginRedirectThatIsNotListed() {
        assertThatThrownBy(() -> startTrial(
                        TWO_STEPS.formatted("POST") + "service.login: [{path: /login}]",
                        respondWithHeader(302, "Location", "/login?error")))
                .hasMessageContainingAll("service.login", "outcomes: {placed: [302]}");
    }

    @Test
    void refusesPasswordLoginThatGetsNoCookie() {
        assertThatThrownBy(() -> startTrial(
                        TWO_STEPS.formatted("POST") + "service.login: [{path: /login, form: {password: wrong}}]",
                        respondWith(200, "Try again")))
                .hasMessageContaining("service.login got no cookie");
    }

    @Test
    void logsInOnlyTheUsersThatTheTrialUses() throws IOException {
        startTrial("""
                service: {login: [{path: '/login/${user}'}], write.path: '/orders/${user}', outcomes.placed: 200}
                parameters.user.range: [1, 1000000]
                storm.orders: 5
                """, respondWith(200, ""));
        List<String> logins = List.copyOf(server.requests);

        IntStream.range(0, 5).forEach(_ -> sendOrder());

        assertThat(logins).hasSize(6).contains("POST /login/1");
        assertThat(server.requests.stream().map(request -> request.replace("orders", "login")))
                .isSubsetOf(logins);
    }
}
