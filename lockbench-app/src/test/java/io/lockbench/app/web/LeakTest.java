package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.app.TestServers;
import io.lockbench.domain.Durations;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that repeated runs and shops on one server leak no resources. */
class LeakTest {
    private static final int RUN_COUNT = Boolean.getBoolean("full") ? 200 : 4;

    /** Matches threads of JDK and library pools, which are bounded but shrink at unpredictable times. */
    private static final Pattern SHARED_THREAD_NAMES = Pattern.compile(
            "ForkJoinPool.*|VirtualThread.*|process reaper.*|HttpClient.*|lettuce.*|.*Poller|globalEventExecutor.*|awaitility.*|.*[bB]locker.*");

    @TempDir
    private Path resultsDirectory;

    private static void exerciseApp(TestApp app, int iteration) {
        boolean overHttp = Boolean.getBoolean("full") && iteration % 20 == 0;
        String runPath = app.post("/api/runs", """
{'scenario': {'strategies': ['PESSIMISTIC', 'REDISSON', 'REDIS_LUA'], 'via': '%s', 'faults': %s, 'repeats': 1,
 'warmup': '0s', 'hold': '0s', 'probe.rate': 0, 'pool.size': 2, 'storm': {'orders': 6, 'writers': 3}}}""".formatted(
                                overHttp ? "http" : "direct",
                                iteration % 2 == 0 ? "[]" : "[{'kind': 'latency', 'delay': '1ms'}]"))
                .getHeader("Location");
        await().atMost(Durations.MINUTE)
                .until(() ->
                        app.get(runPath).parseJson().path("state").asString().equals("finished"));
        String shopPath = app.createShop("{'strategy': 'REDIS_LUA', 'hold': '0s', 'pool.size': 2}");
        assertThat(app.post(shopPath + "/orders", "{'id': 1}").status()).isEqualTo(201);
        app.sendRequest("DELETE", shopPath, "");
        app.get("/api/runs");
    }

    private static Map<String, Long> countResources(TestApp app) {
        Map<String, Long> counts = new TreeMap<>();
        counts.put(
                "threads",
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread ->
                                !SHARED_THREAD_NAMES.matcher(thread.getName()).matches())
                        .count());
        counts.put(
                "MySQL connections",
                TestServers.SQL.queryForObject("SELECT COUNT(*) FROM information_schema.processlist", Long.class));
        counts.put("Redis connections", TestServers.REDIS.clientList().lines().count());
        counts.put("schemas, tables and keys", (long) TestServers.listContents().size());
        counts.put(
                "meters",
                app.getBean(MeterRegistry.class).getMeters().stream()
                        .filter(meter -> !meter.getId().getName().startsWith("jvm.gc"))
                        .count());
        counts.put("processes", ProcessHandle.current().children().count());
        return counts;
    }

    private static long measureHeapMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }

    @Test
    void threadsConnectionsDataMetersAndHeapReturnToBaseline() {
        try (TestApp app = new TestApp(resultsDirectory)) {
            IntStream.range(0, 2).forEach(iteration -> exerciseApp(app, iteration));
            Map<String, Long> countsBefore = countResources(app);
            long heapMegabytesBefore = measureHeapMegabytes();

            IntStream.range(0, RUN_COUNT).forEach(iteration -> exerciseApp(app, iteration));

            await().atMost(Durations.MINUTE)
                    .untilAsserted(() -> countResources(app)
                            .forEach((resourceName, count) -> assertThat(count)
                                    .as(resourceName)
                                    .isLessThanOrEqualTo(countsBefore.get(resourceName))));
            System.out.println("Before %s runs: %s and %s MB of heap. After: %s and %s MB"
                    .formatted(
                            RUN_COUNT, countsBefore, heapMegabytesBefore, countResources(app), measureHeapMegabytes()));
            assertThat(measureHeapMegabytes()).isLessThan(heapMegabytesBefore + 16);
        }
    }
}
