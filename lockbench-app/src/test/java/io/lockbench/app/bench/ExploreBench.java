package io.lockbench.app.bench;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;

/** Compares {@code lockbench explore} with PostgreSQL's isolationtester, on the same server and the same schedules. */
final class ExploreBench {
    private static final String CREATE_TABLE = "CREATE TABLE accounts (id INT PRIMARY KEY, balance INT NOT NULL)";
    private static final String INSERT_ROWS = "INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100)";
    private static final String READ = "SELECT balance FROM accounts WHERE id = :order";
    private static final String WRITE = "UPDATE accounts SET balance = balance + 1 WHERE id = :order";
    private static final String SHARED_WRITE = "UPDATE accounts SET balance = balance + 1 WHERE id = 3";
    private static final List<String> NON_BLOCKING_STEPS = List.of(READ, WRITE, READ, WRITE, READ, WRITE);
    private static final List<String> BLOCKING_STEPS = List.of(READ, WRITE, READ, WRITE, SHARED_WRITE, READ);

    /** isolationtester runs a sample of the schedules, since it sleeps 10 ms for each wait. */
    private static final int SAMPLE_SIZE = 400;

    private final BenchmarkContext context;
    private final Servers servers;
    private final ServerUrl url;
    private int runCount;

    private ExploreBench(BenchmarkContext context, Servers servers) {
        this.context = context;
        this.servers = servers;
        this.url = servers.getDatabase(DatabaseEngine.POSTGRESQL).url();
    }

    static void runBenchmark(BenchmarkContext context) {
        try (Servers servers = new Servers(ServerChoice.DEFAULT.withoutDurability())) {
            ExploreBench bench = new ExploreBench(context, servers);
            bench.compareRates("no blocking", NON_BLOCKING_STEPS);
            bench.compareRates("blocking", BLOCKING_STEPS);
            for (DatabaseEngine engine : DatabaseEngine.values()) {
                bench.measureUnwrittenTable(engine);
                bench.measureTimeToVerdict(engine);
            }
        }
    }

    private static String formatScenario(DatabaseEngine engine, List<String> steps, String extraSetup) {
        return """
                database.engine: %s
                sql.setup: %s; %s; %s
                transaction.steps: %s
                """.formatted(
                        engine.getKey(), CREATE_TABLE, INSERT_ROWS, extraSetup, Json.MAPPER.writeValueAsString(steps));
    }

    private void compareRates(String label, List<String> steps) {
        String scenario = formatScenario(DatabaseEngine.POSTGRESQL, steps, "");
        List<String> schedules = listSchedules(steps);
        String spec = context.writeFile("explore.spec", formatSpec(steps, schedules.subList(0, SAMPLE_SIZE)));
        double[][] rates = BenchmarkContext.measureInterleaved(
                () -> {
                    Exploration exploration = runExplore(DatabaseEngine.POSTGRESQL, scenario);
                    if (exploration.counts().total() != schedules.size()) {
                        throw new IllegalStateException(
                                "expected %s schedules, but ran %s".formatted(schedules.size(), exploration.counts()));
                    }
                    return exploration.counts().total() / exploration.seconds();
                },
                () -> runIsolationTester(spec));
        context.checkAtLeast(
                "explore, %s: %s schedules/s, isolationtester %s"
                        .formatted(label, BenchmarkContext.formatMean(rates[0]), BenchmarkContext.formatMean(rates[1])),
                BenchmarkContext.estimateRatio(rates[0], rates[1]),
                "×",
                3);
    }

    /** Returns the schedules in a seeded random order. An actor is blocked from its shared write until the other's commit. */
    private static List<String> listSchedules(List<String> steps) {
        List<String> schedules = new ArrayList<>();
        addSchedules("", steps.size() + 1, steps.indexOf(SHARED_WRITE), schedules);
        Collections.shuffle(schedules, new Random(1));
        return schedules;
    }

    private static void addSchedules(String prefix, int stepCount, int lockIndex, List<String> schedules) {
        if (prefix.length() == 2 * stepCount) {
            schedules.add(prefix);
        }
        for (String actor : List.of("A", "B")) {
            String other = actor.equals("A") ? "B" : "A";
            int otherLockPosition = StringUtils.ordinalIndexOf(prefix, other, lockIndex + 1);
            boolean isBlocked = otherLockPosition >= 0
                    && StringUtils.ordinalIndexOf(prefix, actor, lockIndex + 1) > otherLockPosition
                    && StringUtils.countMatches(prefix, other) < stepCount;
            if (!isBlocked && StringUtils.countMatches(prefix, actor) < stepCount) {
                addSchedules(prefix + actor, stepCount, lockIndex, schedules);
            }
        }
    }

    /** Has the setup and teardown of the specs that ship with PostgreSQL: the table is created and dropped. */
    private static String formatSpec(List<String> steps, List<String> schedules) {
        StringBuilder spec = new StringBuilder(
                "setup { %s; %s; }\nteardown { DROP TABLE accounts; }\n".formatted(CREATE_TABLE, INSERT_ROWS));
        for (char actor : "AB".toCharArray()) {
            spec.append("session %s\nsetup { BEGIN; }\n".formatted(actor));
            for (int index = 0; index <= steps.size(); index++) {
                String sql =
                        index == steps.size() ? "COMMIT" : steps.get(index).replace(":order", actor == 'A' ? "1" : "2");
                spec.append("step %s%s { %s; }\n".formatted(actor, index, sql));
            }
        }
        for (String schedule : schedules) {
            spec.append("permutation");
            for (int index = 0; index < schedule.length(); index++) {
                spec.append(" %s%s"
                        .formatted(
                                schedule.charAt(index),
                                StringUtils.countMatches(schedule.substring(0, index), schedule.charAt(index))));
            }
            spec.append('\n');
        }
        return spec.toString();
    }

    private double runIsolationTester(String specPath) {
        BenchmarkContext.CommandResult result = context.runCommand(
                Map.of("PGPASSWORD", url.password()),
                "sh",
                "-c",
                "exec \"$0\" \"$1\" <\"$2\"",
                System.getProperty("isolationtester"),
                "host=%s port=%s user=%s dbname=%s sslmode=disable"
                        .formatted(url.host(), url.port(), url.user(), url.database()),
                specPath);
        if (StringUtils.countMatches(result.output(), "starting permutation") != SAMPLE_SIZE
                || result.output().contains("ERROR")) {
            throw new IllegalStateException(StringUtils.right(result.output(), 2_000));
        }
        return SAMPLE_SIZE / result.seconds();
    }

    private void measureUnwrittenTable(DatabaseEngine engine) {
        String largeTable =
                "CREATE TABLE ledger (id INT PRIMARY KEY, account INT, FOREIGN KEY (account) REFERENCES accounts (id)); "
                        + "INSERT INTO ledger WITH RECURSIVE up (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < %1$s) SELECT a.n * 1000 + b.n, 1 FROM up a, up b";
        List<String> steps =
                engine == DatabaseEngine.MYSQL ? NON_BLOCKING_STEPS.subList(0, 3) : NON_BLOCKING_STEPS.subList(0, 4);
        double[][] seconds = BenchmarkContext.measureInterleaved(
                () -> runExplore(engine, formatScenario(engine, steps, largeTable.formatted(299)))
                        .seconds(),
                () -> runExplore(engine, formatScenario(engine, steps, largeTable.formatted(0)))
                        .seconds());
        context.checkAtMost(
                "explore on %s: time per schedule with an unwritten table of 90,000 rows, against 1 row"
                        .formatted(engine.getDisplayName()),
                BenchmarkContext.estimateRatio(seconds[0], seconds[1]),
                "×",
                1.2);
    }

    /** Measures in a new JVM, from before its first connection to a running server until the first line of the report. */
    private void measureTimeToVerdict(DatabaseEngine engine) {
        String path = context.writeFile(
                "verdict.yaml",
                formatScenario(
                        engine,
                        List.of(
                                "SELECT balance FROM accounts WHERE id = 3",
                                "UPDATE accounts SET balance = :balance + 1 WHERE id = 3"),
                        ""));
        double[][] seconds = BenchmarkContext.measureInterleaved(() -> {
            Map<String, Long> nanosByPrefix = new HashMap<>();
            context.runCommand(
                    createServerVariables(engine),
                    line -> nanosByPrefix.putIfAbsent(StringUtils.substringBefore(line, ':'), System.nanoTime()),
                    BenchmarkContext.LAUNCHER_PATH,
                    "explore",
                    path);
            return (nanosByPrefix.get("FAILED") - nanosByPrefix.get("starting the servers")) / 1e9;
        });
        context.checkAtMost(
                "explore on %s: two actors of three statements, from a ready server to the verdict"
                        .formatted(engine.getDisplayName()),
                Estimate.meanOf(seconds[0]),
                " s",
                1);
    }

    /** Runs the launcher, so that the time includes the JVM's warm-up. */
    private Exploration runExplore(DatabaseEngine engine, String scenario) {

        Path outputDirectory = context.tempDirectory.resolve("explore-" + ++runCount);
        BenchmarkContext.CommandResult result = context.runCommand(
                createServerVariables(engine),
                BenchmarkContext.LAUNCHER_PATH,
                "explore",
                context.writeFile("explore.yaml", scenario),
                "--out",
                outputDirectory.toString());
        if (!result.output().contains("passes all")) {
            throw new IllegalStateException(result.output());
        }
        return new RunDirectory(outputDirectory).readResult().listExplorations().getFirst();
    }

    private Map<String, String> createServerVariables(DatabaseEngine engine) {
        ServerUrl serverUrl = servers.getDatabase(engine).url();
        return Map.of(
                "LOCKBENCH_" + engine.name() + "_URL",
                "%s://%s:%s@%s/%s?%s"
                        .formatted(
                                engine.getKey(),
                                serverUrl.user(),
                                serverUrl.password(),
                                serverUrl,
                                serverUrl.database(),
                                engine == DatabaseEngine.MYSQL ? "allowPublicKeyRetrieval=true" : "sslmode=disable"));
    }
}
