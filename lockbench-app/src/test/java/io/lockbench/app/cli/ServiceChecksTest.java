package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.lockbench.app.TestServers;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs whole scenarios with logins, resets, state and checks. */
class ServiceChecksTest {
    private static final String SMALL_RUN = """
            storm: {orders: 6, writers: 3}
            warmup: 0s
            repeats: 1
            """;

    @TempDir
    private Path directory;

    private HttpServer server;

    /** A login returns a token and a cookie. An order echoes its user's credentials, and is rejected from the third on. */
    @BeforeEach
    void startServer() throws IOException {
        AtomicInteger orderCount = new AtomicInteger();
        List<String> cartCookies = new CopyOnWriteArrayList<>();
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 100, "/", exchange -> {
            try (exchange) {
                String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                int status = 200;
                String body;
                switch (exchange.getRequestURI().getPath()) {
                    case "/login" -> {
                        exchange.getResponseHeaders().set("Set-Cookie", "sid=COOKIEVALUE" + request.hashCode());
                        body = "{\"jwt\": \"JWTVALUE%s\"}".formatted(request.hashCode());
                    }
                    case "/cart" -> {
                        String cookie = "CARTVALUE" + System.nanoTime();
                        cartCookies.add(cookie);
                        exchange.getResponseHeaders().set("Set-Cookie", "cart=\"" + cookie + "\"; Path=/");
                        body = "{\"first\": \"%s\"}".formatted(cartCookies.getFirst());
                    }
                    case "/pin" -> {
                        status = request.equals("1018") ? 401 : 200;
                        body = "{}";
                    }
                    case "/wallet" -> body = "{\"balance\": \"9007199254740993.%s0\"}".formatted(orderCount);
                    case "/holds" -> body = "{\"id\": 4711, \"key\": \"KEYVALUE%s\"}".formatted(System.nanoTime());
                    default -> {
                        status = orderCount.incrementAndGet() <= 2 ? 201 : 403;
                        body = "%s %s %s LITERALVALUE PASSVALUE1 PASSVALUE2 LISTEDVALUE"
                                .formatted(
                                        request,
                                        exchange.getRequestHeaders().get("Cookie"),
                                        exchange.getRequestHeaders().get("Authorization"));
                    }
                }
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private Cli runScenario(String yaml, String options) throws IOException {
        Path file = Files.writeString(
                directory.resolve("mine.yaml"),
                yaml + SMALL_RUN + "service.url: http://127.0.0.1:"
                        + server.getAddress().getPort());
        return Cli.runScenario(file.toString(), directory.resolve("out"), options);
    }

    private String readOutputs(Cli cli) throws IOException {
        StringBuilder outputs = new StringBuilder(cli.toString());
        try (Stream<Path> files = Files.list(directory.resolve("out"))) {
            for (Path file : files.toList()) {
                outputs.append(Files.readString(file));
            }
        }
        return outputs.toString();
    }

    @Test
    void masksOperationCookieOfEarlierVariantInCheckRows() throws IOException {
        Cli cli = runScenario("""
                service: {outcomes.placed: 200, checks.rows: SELECT first_cart FROM lockbench_history}
                operations.buy.steps: [{path: /cart, capture: {first_cart: /first}}]
                variants: {first: {}, second: {service.settle: 1ms}}
                """, "");

        assertThat(readOutputs(cli)).contains("first_cart=***").doesNotContain("CARTVALUE");
    }

    @Test
    void refusedLoginIsInvalidInputAndNamesItsFeedLine() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "pin\n1017\n\n1018\n");

        Cli cli = runScenario("""
                service: {write.path: /orders, outcomes.placed: 201, login: [{path: /pin, body: '${user.pin}'}]}
                parameters.user: {csv: users.csv, pick: random}
                """, "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.err()).contains("mine.yaml:1: service.login was refused", "HTTP 401", "users.csv:4");
    }

    @Test
    void captureThatNeverMatchesIsInvalidInputAndKeepsStoredTrial() throws IOException {
        Cli cli = runScenario("""
                service.outcomes.placed: 200
                variants:
                  first: {operations.buy.steps: [{path: /holds, capture: {hold_id: /id}}]}
                  second: {operations.buy.steps: [{path: /holds, capture: {hold_id: /typo}}]}
                """, "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.out()).contains("mine.yaml:4:");
        assertThat(Cli.readResult(directory.resolve("out")).trials()).hasSize(1);
    }

    @Test
    void keepsCredentialsOutOfEveryOutputButShowsIds() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "id,pin\n1017,PASSVALUE1\n1018,PASSVALUE2\n");

        Cli cli = runScenario(
                """
                parameters:
                  user: {csv: users.csv, pick: random}
                  tenant: {values: [unused]}
                service:
                  login: [{path: '/login?a=QUERYVALUE', body: '{"id": ${user.id}, "pin": ${user.pin}, "b": "LITERALVALUE"}', capture: {jwt: /jwt}}]
                  headers: {Authorization: 'Bearer ${jwt}', X-Tenant: '${tenant}'}
                  outcomes: {placed: [201]}
                  checks:
                    rows: SELECT user_id, hold_id, user_pin, tenant, jwt, api_key FROM lockbench_history
                operations.buy.steps:
                  - {path: /holds, capture: {hold_id: /id, api_key: /key}}
                  - {path: /orders, body: '${api_key}'}
                """, "--set parameters.tenant.values=LISTEDVALUE --junit " + directory.resolve("out/junit.xml"));

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(readOutputs(cli))
                .containsPattern("user_id=101[78], hold_id=4711, user_pin=\\*\\*\\*")
                .contains("HTTP 403")
                .doesNotContainPattern("(COOKIE|JWT|KEY|LITERAL|PASS|LISTED|QUERY)VALUE");
    }

    @ParameterizedTest
    @EnumSource(DatabaseEngine.class)
    @DisabledOnOs(OS.WINDOWS)
    void resetsBySqlAndCommandAndComparesStateExactly(DatabaseEngine engine) throws IOException {
        try {
            Cli cli = runScenario(
                    """
                    service:
                      database: %s
                      reset:
                        - {sql: 'CREATE TABLE service_events (id INT); INSERT INTO service_events VALUES (4711)'}
                        - {command: [touch, 'a $HOME']}
                        - {path: /holds, capture: {event: /id}}
                      write: {path: /orders}
                      outcomes: {placed: [201], rejected: [403]}
                      state:
                        balance: {path: /wallet, json: /balance}
                        events: {sql: 'SELECT COUNT(*) FROM service_events WHERE id = :event'}
                      checks:
                        exact: {assert: 'SELECT :balance_after - :balance_before = 0.1 * (:placed + :rejected)'}
                        joined: {assert: 'SELECT COUNT(*) = 6 * :events_after AND COUNT(*) > 0 FROM lockbench_history JOIN service_events e ON e.id = event'}
                    """.formatted(
                                    engine == DatabaseEngine.MYSQL
                                            ? TestServers.getMySqlUrl("lockbench")
                                            : TestServers.getPostgreSqlUrl()),
                    "");

            assertThat(cli.exitCode()).as(cli.toString()).isZero();
            assertThat(directory.resolve("a $HOME")).exists();
            assertThat(Cli.readResult(directory.resolve("out")).scenario().listEngines())
                    .containsExactly(engine);
            assertThat(readOutputs(cli))
                    .doesNotContain(
                            TestServers.SERVERS.getDatabase(engine).url().password());
        } finally {
            TestServers.getSql(engine).execute("DROP TABLE IF EXISTS service_events");
        }
    }

    @Test
    void refusesEngineThatContradictsTheDatabaseUrl() throws IOException {
        Cli cli = runScenario("""
                service: {write.path: /orders, outcomes.placed: 201, database: 'host=127.0.0.1 dbname=shop'}
                database.engine: mysql
                """, "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(2);
        assertThat(cli.err()).contains("mine.yaml:2: database.engine is mysql");
    }

    @Test
    void placedReadsAndReusedParametersAreNoEvidence() throws IOException {
        Cli cli = runScenario("""
service:
  outcomes: {placed: [200], rejected: [201, 403]}
  checks.a: {assert: SELECT 1}
parameters.user.range: [1, 2]
operations:
  view: {weight: 9, steps: [{method: GET, path: /wallet}]}
  buy: {steps: [{path: /orders}]}
variants: {first: {}, second: {}}
""", "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(3);
        List<Trial> trials = Cli.readResult(directory.resolve("out")).trials();
        assertThat(trials.getFirst().measurement().writes().reasons()).containsKey(Reason.PLACED);
        assertThat(trials.getFirst().audit().gaps()).containsExactly(EvidenceGap.NOTHING_PLACED);
        assertThat(trials.getLast().audit().gaps()).contains(EvidenceGap.REUSED_PARAMETERS);
    }

    @ParameterizedTest
    @DisabledOnOs(OS.WINDOWS)
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "checks.a: SELECT typo FROM lockbench_history"                        | 2 | mine.yaml:2: the check 'a' failed
            "database: 'oracle://app:hunter2@127.0.0.1:1/shop'"                   | 2 | whose scheme is mysql or postgresql
            "headers.A: hunter2, reset.command: [sh, -c, 'echo a hunter2; exit 7']" | 3 | a ***
            """)
    void stopsBeforeTheLoad(String setting, int expectedExitCode, String expectedMessage) throws IOException {
        Cli cli = runScenario("service: {write.path: /orders, outcomes.placed: 201,\n  %s}\n".formatted(setting), "");

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(expectedExitCode);
        assertThat(cli.err()).contains(expectedMessage).doesNotContain("hunter2");
    }
}
