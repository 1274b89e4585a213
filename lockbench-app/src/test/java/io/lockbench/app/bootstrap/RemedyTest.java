package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockbench.adapters.Resources;
import io.lockbench.adapters.report.TextReport;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.TestServers;
import io.lockbench.domain.analysis.Advice;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Cause;
import io.lockbench.domain.analysis.Diagnosis;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies each advice and each suggested command to the problem that it is offered for, and checks that it is cured. */
@Tag("full")
class RemedyTest {
    @TempDir
    private Path directory;

    /** The reduced test uses one engine per advice. PostgreSQL has no gap locks, and takes a second to detect a deadlock. */
    static Stream<Arguments> listAdviceByEngine() {
        return Stream.of(Advice.values()).flatMap(advice -> {
            DatabaseEngine reducedEngine = switch (advice) {
                case AVOID_GAP_LOCKS,
                        LOCK_EXCLUSIVELY_FIRST,
                        LOCK_IN_ONE_ORDER,
                        USE_ONE_CONNECTION,
                        RELEASE_NAMED_LOCK -> DatabaseEngine.MYSQL;
                case END_TRANSACTION_BEFORE_SLOW_WORK,
                        QUEUE_BEFORE_POOL,
                        LIMIT_DDL_LOCK_WAIT,
                        END_TRANSACTION_ON_EVERY_PATH -> DatabaseEngine.POSTGRESQL;
            };
            return Stream.of(DatabaseEngine.values())
                    .filter(engine ->
                            engine == reducedEngine || (Boolean.getBoolean("full") && advice != Advice.AVOID_GAP_LOCKS))
                    .map(engine -> Arguments.of(advice, engine));
        });
    }

    /** Each file has a variant named problem. Every other variant follows the advice. */
    @ParameterizedTest
    @MethodSource("listAdviceByEngine")
    void adviceCuresItsProblem(Advice advice, DatabaseEngine engine) throws IOException, SQLException {
        try (LeakingService service = new LeakingService(engine)) {
            Assessment assessment = TestServers.runScenario(
                    TestServers.parseScenario(readScenario(advice, engine, service)), directory);

            assertThat(assessment.diagnoses())
                    .as(TextReport.renderReport(assessment))
                    .filteredOn(diagnosis -> diagnosis.advice() != null)
                    .extracting(Diagnosis::advice, Diagnosis::variantNames)
                    .containsExactly(tuple(advice, List.of("problem")));
            assertThat(assessment.rows())
                    .filteredOn(row -> !row.getName().equals("problem"))
                    .isNotEmpty()
                    .allSatisfy(row -> assertThat(row.getFailedShare()).isZero());
        }
    }

    /** MySQL's shortest lock timeout is 1 s, which must be a small part of the storm. */
    private static String readScenario(Advice advice, DatabaseEngine engine, LeakingService service) {
        boolean isMySql = engine == DatabaseEngine.MYSQL;
        return Resources.readText(
                                RemedyTest.class,
                                "/advice/"
                                        + advice.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".yaml")
                        .replace("SLEEP_FUNCTION", isMySql ? "SLEEP" : "pg_sleep")
                        .replace(
                                "SET_SHORT_LOCK_TIMEOUT",
                                isMySql ? "SET lock_wait_timeout = 1" : "SET LOCAL lock_timeout = 20")
                        .replace("STORM_SECONDS", isMySql ? "12" : "2")
                        .replace("SERVICE_URL", service.getUrl())
                        .replace("DATABASE_URL", service.getDatabaseUrl())
                + "database.engine: %s\nrepeats: 1\nwarmup: 0s\n".formatted(engine.getKey());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EXHAUSTED_POOL  | strategy: PESSIMISTIC, hold: 50ms, pool.size: 2, storm.orders: 16, probe.rate: 100
            RETRY_STORM     | strategy: OPTIMISTIC, hold: 40ms, retry.backoff: none, storm.orders: 10, probe.rate: 0
            STARVED_WRITERS | strategy: REDIS_DISTRIBUTED, hold: 10ms, retry: {backoff: fixed, base: 500ms, cap: 500ms}, storm: {duration: 400ms, writers: 5}, probe.rate: 0
            DEADLOCKS       | strategy: ATOMIC_UPDATE, hold: 0s, database: {foreign-key: true, insert-first: true}, storm: {orders: 100, writers: 10}, probe.rate: 0
            """)
    void suggestedCommandCuresItsCause(Cause cause, String settings) {
        assertCommandCures(cause, "{via: direct, repeats: 1, warmup: 0s, " + settings + "}");
    }

    @Test
    void virtualThreadsCureExhaustedThreads() {
        assertCommandCures(
                Cause.EXHAUSTED_THREADS,
                "{strategy: GATED_PESSIMISTIC, threads: platform, hold: 10ms, storm: {orders: 400, writers: 400}, repeats: 1}");
    }

    private void assertCommandCures(Cause cause, String yaml) {
        Assessment before = runWithSettings(yaml, List.of());
        List<String> assignments = before.diagnoses().stream()
                .filter(diagnosis -> diagnosis.cause() == cause)
                .flatMap(diagnosis -> ((Remedy.RunCommand) diagnosis.remedy()).arguments().stream())
                .filter(argument -> argument.startsWith("variants."))
                .toList();
        assertThat(assignments).as(TextReport.renderReport(before)).isNotEmpty();

        Assessment after = runWithSettings(yaml, assignments);

        assertThat(after.diagnoses())
                .as(TextReport.renderReport(after))
                .extracting(Diagnosis::cause)
                .doesNotContain(cause);
        assertThat(after.rows().getFirst().getFailedShare()).isZero();
    }

    private Assessment runWithSettings(String yaml, List<String> assignments) {
        return TestServers.runScenario(
                ScenarioSource.ofBuiltIn("test", yaml)
                        .resolveScenario(Overrides.fromOptions(List.of(), assignments, List.of())),
                directory);
    }
}
