package io.lockbench.app;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.bootstrap.ScenarioLauncher;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.application.ProgressListener;
import io.lockbench.domain.application.ProgressStep;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The database and Redis servers shared by all tests. They start as in a run and stop when the JVM exits. */
public final class TestServers {
    public static final Servers SERVERS = new Servers(ServerChoice.DEFAULT);
    public static final ShopRepository SHOPS = new ShopRepository(SERVERS);
    public static final JdbcTemplate SQL =
            new JdbcTemplate(new DriverManagerDataSource("jdbc:" + getMySqlUrl("lockbench")));
    public static final RedisCommands<String, String> REDIS =
            RedisClient.create(getRedisUrl()).connect().sync();

    private TestServers() {}

    public static String getMySqlUrl(String database) {
        ServerUrl url = SERVERS.getDatabase(DatabaseEngine.MYSQL).url();
        return "mysql://%s:%s@%s/%s?allowPublicKeyRetrieval=true".formatted(url.user(), url.password(), url, database);
    }

    /** Starts the shared PostgreSQL on first use. */
    public static String getPostgreSqlUrl() {
        ServerUrl url = SERVERS.getDatabase(DatabaseEngine.POSTGRESQL).url();
        return "postgresql://%s:%s@%s/%s?sslmode=disable".formatted(url.user(), url.password(), url, url.database());
    }

    /** Returns an administrative connection to the shared server of {@code engine}. */
    public static JdbcTemplate getSql(DatabaseEngine engine) {
        if (engine == DatabaseEngine.MYSQL) {
            return SQL;
        }
        ServerUrl url = SERVERS.getDatabase(engine).url();
        return new JdbcTemplate(new DriverManagerDataSource(
                "jdbc:postgresql://%s/%s".formatted(url, url.database()), url.user(), url.password()));
    }

    public static String getRedisUrl() {
        return "redis://:" + SERVERS.getRedis(0).url().password() + "@"
                + SERVERS.getRedis(0).url();
    }

    public static Scenario parseScenario(String yaml) {
        return ScenarioSource.ofBuiltIn("test", yaml).resolveScenario(Overrides.NONE);
    }

    public static ShopDefinition parseShop(String yaml) {
        return ((StockSpec) parseScenario(yaml).getWorkload()).shop();
    }

    /** Runs {@code scenario} as the CLI does, but on the shared servers, so faults may kill and restart them. */
    public static Assessment runScenario(Scenario scenario, Path parentDirectory) {
        Result initialResult = Result.createInitial(scenario);
        ProgressListener noOpListener = new ProgressListener() {
            @Override
            public void onStepStarted(ProgressStep step, Duration remaining) {}

            @Override
            public void onTrialMeasured(Result partialResult) {}
        };
        return (Assessment) new ScenarioLauncher(SERVERS, List.of(), Path.of("."))
                .runScenario(
                        initialResult,
                        RunDirectory.createIn(parentDirectory, initialResult),
                        noOpListener,
                        new CompletableFuture<>())
                .assessment();
    }

    /** Returns the sorted names of all schemas, tables, LockBench accounts and Redis keys, for leak checks. */
    public static List<String> listContents() {
        return Stream.of(
                        SQL.queryForList("SHOW SCHEMAS", String.class),
                        SQL.queryForList("SHOW TABLES", String.class),
                        SQL.queryForList("SELECT user FROM mysql.user WHERE user LIKE 'lockbench_%'", String.class),
                        REDIS.keys("*"))
                .flatMap(List::stream)
                .sorted()
                .toList();
    }
}
