package io.lockbench.adapters.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Scenarios;
import io.lockbench.domain.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceValidationTest {
    private static final String SERVICE = """
            service:
              url: http://127.0.0.1:1
              reset: [{path: /events, capture: {event: /id}}]
              login: [{path: /login, form: {name: '${user}'}, capture: {token: /token}}]
              headers: {Authorization: 'Bearer ${token}'}
              read: {path: '/events/${event}'}
              state: {balance: {path: /wallet, json: /balance}}
              outcomes: {placed: [201]}
            parameters:
              user: {range: [1, 20]}
              seat: {values: [a, b]}
            operations:
              checkout:
                steps:
                  - {path: '/seats/${seat}', headers: {X-Seat: '${seat}'}, capture: {hold_id: /id}}
                  - {path: /pay, body: '{"hold": ${hold_id}}'}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${hold_id}}            | ${hold}}                              | :16: operation checkout cannot use ${hold}, which is not defined. Did you mean 'hold_id'?
            /seats/${seat}         | /seats/${hold_id}                     | :15: operation checkout cannot use ${hold_id}, because no earlier step captures it
            name: '${user}'        | name: '${seat}'                       | :4: service.login cannot use ${seat}, which differs between orders
            Bearer ${token}        | Bearer ${tokn}                        | service.headers cannot use ${tokn}, which is not defined. Did you mean 'token'?
            {event: /id}           | {event: /id, status: /s}              | :3: a capture cannot be named status
            {event: /id}           | {event: /id, Seat: /s}                | :3: the capture Seat clashes with the parameter or capture seat
            {token: /token}        | {token: {regex: 'a('}}                | is not a valid regular expression
            path: /pay,            | path: /pay, form: {a: b},             | :16: form cannot be combined with body
            '/events/${event}'     | /events, poll: {every: 1s}            | :6: poll does not apply to service.read
            '/events/${event}'     | /events, capture: {a: /a}             | :6: capture does not apply to service.read
            {placed: [201]}        | {rejected: [409]}                     | :16: the last step needs the responses that mean success
            path: /wallet, json: /balance | sql: SELECT 1                  | :7: sql needs service.database
            /events, capture: {event: /id}} | /a, capture: {event: /id}}, {command: [a, '${env:B}']} | :3: command cannot use ${env:NAME}
            [a, b]                 | [a, ..]                               | :11: value 2 of seat is . or ..
            [a, b]                 | ["a\\r\\nb"]                          | :11: value 1 of seat has a line break
            {"hold":               | {“hold”:                              | curly quote
            """)
    void rejectsMistakeWithItsLine(String original, String replacement, String expectedMessage) {
        assertThatThrownBy(() -> Scenarios.parseScenario(SERVICE.replace(original, replacement)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void limitsUsersOnlyIfATrialCanUseThem() {
        String manyUsers = SERVICE.replace("[1, 20]", "[1, 10001]");

        assertThat(Scenarios.parseScenario(manyUsers, "storm.orders=10000").variants())
                .hasSize(1);
        assertThatThrownBy(() -> Scenarios.parseScenario(manyUsers, "storm.duration=1s"))
                .hasMessageContaining(":10: service.login runs for at most 10,000 users");
    }

    @Test
    void refusesPollThatAnyPendingResponseWouldEnd() {
        String polling = SERVICE.replace(
                "path: /pay,", "path: /pay, poll: {every: 1s}, outcomes.sold-out: [{contains: none left}],");

        assertThatThrownBy(() -> Scenarios.parseScenario(polling, "service.outcomes.placed=200"))
                .hasMessageContaining(":16: this poll finds a refusal by its content");
    }

    @Test
    void refusesStockWithSeveralOperations() {
        assertThatThrownBy(() -> Scenarios.parseScenario(
                        SERVICE + "  other: {steps: [{path: /a}]}", "service.stock.path=/stock"))
                .hasMessageContaining("ambiguous with several operations");
    }
}
