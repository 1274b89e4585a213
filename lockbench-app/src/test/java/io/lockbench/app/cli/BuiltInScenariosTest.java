package io.lockbench.app.cli;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.report.TextReport;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.metrics.Distribution;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

class BuiltInScenariosTest {
    private static final Map<String, String> CAUSES = Map.of(
            "bleed",
            "Exhausted pool under PESSIMISTIC",
            "threads",
            "Exhausted threads under platform.",
            "backoff",
            "Retry storm under",
            "fk-deadlock",
            "Deadlocks under insert-first.");

    /** Each takes about 10 s or more even when it is reduced. */
    static final List<String> SLOW_NAMES =
            List.of("all", "checkout", "bleed-long", "pool-size", "pause", "holder-crash", "write-behind-crash");

    private static final String DIRECT = "via=direct ";
    private static final String SMALL_BURST = "storm.orders=30 ";

    /** Overrides that shorten each scenario. Most use via=direct, since an instance's startup dominates the time. */
    private static String getReducedOverrides(String name) {
        return switch (name) {
            case "bleed-long" ->
                DIRECT + "storm.orders=5 probe.rate=200 variants.PESSIMISTIC-10s-steady.storm.duration=200ms";
            case "throughput" -> "storm.duration=300ms storm.writers=20";
            case "all" -> DIRECT + "storm.orders=10 probe.rate=0";
            case "bleed", "threads", "capacity", "fk-deadlock", "lease-expiry", "early-unlock", "commit-unknown" ->
                DIRECT + SMALL_BURST;
            case "checkout" -> DIRECT + "instances=1 storm.rate=40 storm.duration=200ms pool.size=5 vary=none";
            case "backoff" -> DIRECT + "storm.orders=20 hold=1ms";
            case "lua-vs-pessimistic" -> DIRECT + "storm.duration=300ms storm.rate=100";
            case "engines", "coupon", "transfer", "job-queue", "named-lock", "nested-connection" ->
                "storm.orders=3 hold=1ms pool.size=4";
            case "pool-size" -> "storm.duration=100ms probe.rate=0";
            case "scale-out" -> DIRECT + SMALL_BURST + "instances=1";
            case "spike" -> DIRECT + "storm.rate=60 storm.duration=300ms probe.rate=200";
            case "contention" -> "storm.duration=100ms stock.products=100";

            case "network-latency" -> "storm.duration=100ms storm.writers=4 latency=1ms";
            case "pause" -> "storm.duration=200ms strategy=REDISSON";
            case "redis-failover" -> DIRECT + "hold=100ms";
            case "holder-crash" -> "strategy=PESSIMISTIC";
            case "write-behind-crash" -> "strategy=REDIS_LUA storm.duration=2s";
            case "chaos" ->
                DIRECT
                        + "instances=1 hold=20ms strategies=[PESSIMISTIC,REDLOCK] vary={\"faults\":{\"commit\":{\"kind\":\"cut-after-commit\"},\"restart\":{\"kind\":\"restart-redis\"}}}";
            default -> SMALL_BURST;
        };
    }

    @TempDir
    private Path directory;

    static List<String> listNames() {
        return BuiltInScenarios.NAMES;
    }

    static List<String> listQuickNames() {
        return listNames().stream().filter(not(SLOW_NAMES::contains)).toList();
    }

    @ParameterizedTest
    @MethodSource("listQuickNames")
    void reducedScenarioRunsEveryVariantAndSafeVariantsPass(String name) {
        assertReducedScenarioPasses(name);
    }

    @Tag("full")
    @ParameterizedTest
    @FieldSource("SLOW_NAMES")
    void slowReducedScenarioRunsEveryVariantAndSafeVariantsPass(String name) {
        assertReducedScenarioPasses(name);
    }

    private void assertReducedScenarioPasses(String name) {
        List<String> settingOverrides = List.of(
                ("repeats=1 warmup=0s " + getReducedOverrides(name)).strip().split(" ", -1));
        Assessment assessment = TestServers.runScenario(
                BuiltInScenarios.getSource(name)
                        .resolveScenario(Overrides.fromOptions(List.of(), settingOverrides, List.of())),
                directory);
        Result result = assessment.result();
        String report = TextReport.renderReport(assessment);

        assertThat(result.state()).as(report).isEqualTo(Result.State.FINISHED);
        assertThat(report).contains("expectations were skipped");
        assertThat(report.lines()).allMatch(line -> line.length() <= 100);
        for (Variant variant : result.scenario().variants()) {
            assertThat(result.getTrials(variant))
                    .as(variant.getName())
                    .isNotEmpty()
                    .allSatisfy(trial -> {
                        Writes writes = trial.measurement().writes();
                        assertThat(trial.audit().hasViolations() && variant.isDeclaredSafe())
                                .as("%s", trial.audit())
                                .isFalse();
                        assertThat(Distribution.of(
                                                trial.measurement().idleReads().latency())
                                        .getFailureCount())
                                .isZero();
                        if (variant.isDeclaredSafe()
                                && variant.settings().faults().isEmpty()) {
                            assertThat(writes.reasons())
                                    .as("%s", writes.errors())
                                    .containsKey(Reason.PLACED)
                                    .doesNotContainKey(Reason.ERROR);
                            assertThat(trial.measurement().timeline().points()).anyMatch(point -> point.pool() != null);
                        }
                    });
        }
    }

    @Test
    void everyExpectedCauseBelongsToBuiltInScenario() {
        assertThat(BuiltInScenarios.NAMES).containsAll(CAUSES.keySet());
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("listNames")
    void expectationsPassAtFullSize(String name) throws IOException {
        try (LaunchedProcess run = LaunchedProcess.startLockBench(directory, "run", name)) {
            assertThat(run.awaitExit()).as(run.readOutput()).isZero();
            if (CAUSES.containsKey(name)) {
                assertThat(run.readOutput()).contains(CAUSES.get(name));
            }
            assertThat(run.readOutput()).containsPattern("Expectations: (\\d+) of \\1 passed");
        }
    }
}
