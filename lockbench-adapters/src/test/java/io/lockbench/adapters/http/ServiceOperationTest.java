package io.lockbench.adapters.http;

import static io.lockbench.adapters.http.ScriptedServer.respondWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.workload.order.OrderResult;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of an operation's steps, and its outcome. */
class ServiceOperationTest extends AbstractOperationTest {
    @ParameterizedTest
    @CsvSource({
        "POST, 200, 400, UNKNOWN",
        "GET,  200, 400, FAILED",
        "GET,  200, 500, UNKNOWN",
        "GET,  500, 201, FAILED",
        "POST, 500, 201, UNKNOWN",
        "POST, 400, 201, FAILED",
        "POST, 409, 201, REJECTED",
        "POST, 200, 409, REJECTED",
        "POST, 200, 200, UNKNOWN",
        "POST, 202, 201, PLACED"
    })
    void failureIsUnknownOnlyIfAStepMayHaveWritten(
            String firstMethod, int firstStatus, int secondStatus, Status expectedStatus) throws IOException {
        startTrial(
                TWO_STEPS.formatted(firstMethod),
                respondWith(firstStatus, "{\"id\": 1}"),
                respondWith(secondStatus, ""));

        assertThat(sendOrder().getStatus()).isEqualTo(expectedStatus);
    }

    @Test
    void sendsNoStepAfterTheDeadline() throws IOException {
        startTrial(TWO_STEPS.formatted("POST"), respondWith(200, "{\"id\": 1}"));

        OrderResult result = sendOrder(Duration.ZERO);

        assertThat(result.getStatus()).isEqualTo(Status.UNKNOWN);
        assertThat(result.stepTrace().getStepNanos(1)).isEqualTo(StepTrace.NOT_RUN);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void stepWithoutResponseKeepsItsLatencyAndEarlierCaptures() throws IOException {
        startTrial(TWO_STEPS.formatted("POST"), respondWith(200, "{\"id\": 5}"), _ -> {});

        OrderResult result = sendOrder(Duration.ofMillis(500));

        assertThat(result.reason()).isEqualTo(Reason.NO_ANSWER);
        assertThat(result.stepTrace().getStepNanos(1)).isGreaterThan(1_000_000_000);
        assertThat(result.stepTrace().getCapture(0)).isEqualTo(5L);
    }

    @Test
    void pollsUntilAnOutcomeMatchesOrTheDeadlinePasses() throws IOException {
        startTrial(
                """
                service.outcomes: {placed: [200], sold-out: [{json: /state, equals: GONE}]}
                operations.buy.steps:
                  - {path: /orders}
                  - {method: GET, path: /orders/1, poll: {every: 1ms}, outcomes: {placed: [{json: /state, equals: DONE}]}}
                """,
                respondWith(202, ""),
                respondWith(404, ""),
                ScriptedServer.DROP_CONNECTION,
                respondWith(200, "{\"state\": \"WAITING\"}"),
                respondWith(200, "{\"state\": \"GONE\"}"),
                respondWith(200, "{\"state\": \"WAITING\"}"));

        assertThat(sendOrder().getStatus()).isEqualTo(Status.SOLD_OUT);
        assertThat(server.requests).hasSize(5);
        assertThat(sendOrder(Duration.ofMillis(100)).getStatus()).isEqualTo(Status.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({
        "200, you already have one, REJECTED",
        "201, already, PLACED",
        "200, ok, PLACED",
        "409, done, PLACED",
        "409, no, SOLD_OUT"
    })
    void matchesBodyBeforeStatus(int status, String body, Status expectedStatus) throws IOException {
        startTrial("""
                service.write.path: /orders
                service.outcomes: {placed: [200, 201, {contains: done}], sold-out: [409], rejected: [{status: 200, contains: already}]}
                """, respondWith(status, body));

        assertThat(sendOrder().getStatus()).isEqualTo(expectedStatus);
    }

    @Test
    void eachOperationUsesOneUrlAndTheNextUsesAnother() throws IOException {
        startTrial("service.url: [URL/a, URL/b]\n" + TWO_STEPS.formatted("POST"), respondWith(201, "{\"id\": 1}"));

        sendOrder();
        sendOrder();

        assertThat(server.requests)
                .containsExactly("POST /a/holds", "POST /a/holds/1", "POST /b/holds", "POST /b/holds/1");
    }

    @Test
    void stepWithOwnContentMatcherDoesNotContinueOnOtherSuccess() throws IOException {
        startTrial(
                "service.outcomes.placed: 200\noperations.buy.steps: [{path: /a, outcomes.placed: [{json: /ok, equals: true}]}, {path: /b}]",
                respondWith(200, "{\"ok\": false}"));

        assertThat(sendOrder().reason()).isEqualTo(Reason.UNLISTED_RESPONSE);
        assertThat(server.requests).containsExactly("POST /a");
    }

    @Test
    void classifiesRedirectByItsLocation() throws IOException {
        startTrial(
                "service: {write.path: /a, outcomes.placed: [{status: 302, header: Location, contains: /orders/}]}",
                respondWithHeader(302, "Location", "/orders/1"),
                respondWithHeader(302, "Location", "/login"));

        assertThat(sendOrder().reason()).isEqualTo(Reason.PLACED);
        assertThat(sendOrder().reason()).isEqualTo(Reason.UNLISTED_RESPONSE);
    }
}
