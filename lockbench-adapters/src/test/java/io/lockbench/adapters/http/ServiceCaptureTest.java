package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The values that steps capture and send. */
class ServiceCaptureTest extends AbstractOperationTest {
    @Test
    void escapesEachValueForItsPosition() throws IOException {
        startTrial("""
                service.outcomes.placed: 201
                parameters: {text: {values: ['a/b "c"&é']}, code: {values: ['007']}, amount: {values: [1.50]}}
                operations.buy.steps:
                  - path: /${text}?q=${text}
                    headers: {X-Text: '${text}'}
                    body: '{"a": "\\"${text}", "b": ${text}, "c": ${code}, "d": ${amount}, "e": ${env:COUNT}}'
                  - {path: /form, form: {a b: 'x&${text}'}}
                """, respondWith(201, ""));

        assertThat(sendOrder().reason()).isEqualTo(Reason.PLACED);
        assertThat(server.requests).containsExactly("""
                        POST /a%2Fb%20%22c%22%26%C3%A9?q=a%2Fb%20%22c%22%26%C3%A9 \
                        {"a": "\\"a/b \\"c\\"&é", "b": "a/b \\"c\\"&é", "c": "007", "d": 1.50, "e": 007}""", "POST /form a%20b=x%26a%2Fb%20%22c%22%26%C3%A9");
        assertThat(listHeaders("X-Text")).containsExactly(Escaping.toByteString("a/b \"c\"&é"), "null");
        assertThat(listHeaders("Content-Type"))
                .containsExactly("application/json", "application/x-www-form-urlencoded");
    }

    @Test
    void escapesValueForContentTypeInUpperCase() throws IOException {
        startTrial("""
                service.outcomes.placed: 201
                parameters: {text: {values: ['a&"b']}}
                operations.buy.steps:
                  - {path: /json, headers: {Content-Type: Application/JSON}, body: '"${text}"'}
                  - {path: /form, headers: {Content-Type: Application/X-WWW-Form-UrlEncoded}, body: 'a=${text}'}
                """, respondWith(201, ""));

        sendOrder();

        assertThat(server.requests).containsExactly("POST /json \"a&\\\"b\"", "POST /form a=a%26%22b");
    }

    @Test
    void capturesKeepTheirJsonTypeAndAreTraced() throws IOException {
        startTrial(
                """
                service.outcomes.placed: 201
                operations.buy.steps:
                  - path: /a
                    capture: {text: /t, number: /n, word: {regex: 'w=(\\w+)'}, link: {header: Location, regex: '\\d+'}}
                  - {path: /b, body: '[${text}, ${number}, ${word}, ${link}]', headers: {Idempotency-Key: '${uuid}'}}
                """,
                respondWith(
                        200,
                        "{\"t\": \"17\", \"n\": 0.10, \"s\": \"w=abc\"}".getBytes(UTF_8),
                        Map.of("Location", "/holds/42")),
                respondWith(201, ""));

        StepTrace trace = sendOrder().stepTrace();

        assertThat(server.requests.getLast()).isEqualTo("POST /b [\"17\", 0.10, \"abc\", 42]");
        assertThat(UUID.fromString(listHeaders("Idempotency-Key").getLast())).hasToString((String) trace.getCapture(0));
        assertThat(trace.getCapture(4)).isEqualTo(42L);
        assertThat(trace.getStepNanos(0)).isPositive();
        assertThat(trace.getLastStepIndex()).isEqualTo(1);
    }

    @Test
    void captureThatNeverMatchedStopsTheRunWithoutShowingValues() throws IOException {
        startTrial(TWO_STEPS.formatted("POST"), respondWith(200, "{\"hold\": {\"id\": \"hunter2\"}}"));

        assertThatThrownBy(this::sendOrder)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageEndingWith(
                        ":4: the capture hold_id matched nothing: the response, HTTP 200, has the JSON fields /hold/id");
    }

    @Test
    void captureThatMatchedBeforeMakesTheOrderUnknown() throws IOException {
        startTrial(TWO_STEPS.formatted("POST"), respondWith(200, "{\"id\": 1}"), respondWith(201, "{}"));

        assertThat(sendOrder().getStatus()).isEqualTo(Status.PLACED);
        assertThat(sendOrder().getStatus()).isEqualTo(Status.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", ".", "a\\r\\nX-Other: b"})
    void neverSendsCaptureThatWouldChangePathOrHeaders(String value) throws IOException {
        startTrial(
                TWO_STEPS.formatted("GET") + "service.headers.X-Hold: ${hold_id}",
                respondWith(200, "{\"id\": \"%s\"}".formatted(value)));

        assertThat(sendOrder().error().kind()).isEqualTo("request not sent");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void masksCookieAndSecretCaptureOfAnotherOrderInSample() throws IOException {
        startTrial(
                "service.outcomes.placed: 201\noperations.buy.steps: [{path: /a, capture: {token: /t}}]",
                respondWith(
                        201, "{\"t\": \"TOKENVALUE\"}".getBytes(UTF_8), Map.of("Set-Cookie", "a=COOKIEVALUE; Path=/")),
                respondWith(409, "held by TOKENVALUE and COOKIEVALUE"));

        sendOrder();

        assertThat(sendOrder().error().toMessage()).isEqualTo("HTTP 409: held by *** and ***");
    }
}
