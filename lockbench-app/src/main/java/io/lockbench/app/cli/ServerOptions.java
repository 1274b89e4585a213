package io.lockbench.app.cli;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The command-line options that select the database and Redis servers. */
final class ServerOptions {
    @Option(
            names = "--services",
            paramLabel = "local|docker",
            description = "How to start private servers. Default: local programs, else Docker. Or LOCKBENCH_SERVICES.")
    private @Nullable String services;

    @Option(
            names = "--mysql-url",
            paramLabel = "URL",
            description = "Use an external MySQL: mysql://user:password@host:port[/database]. Or LOCKBENCH_MYSQL_URL.")
    private @Nullable String mysqlUrl;

    @Option(
            names = "--postgresql-url",
            paramLabel = "URL",
            description =
                    "Use an external PostgreSQL: postgresql://user:password@host:port/database. Or LOCKBENCH_POSTGRESQL_URL.")
    private @Nullable String postgresqlUrl;

    @Option(
            names = "--redis-url",
            paramLabel = "URL",
            description = "Use an external Redis: redis://:password@host:port. Or LOCKBENCH_REDIS_URL.")
    private @Nullable String redisUrl;

    /** Ignores the URL variables and rejects the URL options, because restores and faults must touch only servers that LockBench started. */
    ServerChoice toPrivateServerChoice() {
        if (mysqlUrl != null || postgresqlUrl != null || redisUrl != null) {
            throw new InvalidInputException(
                    "--mysql-url, --postgresql-url and --redis-url cannot be used with service.command, because LockBench overwrites the service's data before each trial, and does so only on servers that it started.");
        }
        return new ServerChoice(findSource(), null, null, null);
    }

    private ServerChoice.@Nullable Source findSource() {
        return getOptionOrVariable(services, "LOCKBENCH_SERVICES")
                .map(input -> Names.resolveName("--services value", input, List.of("local", "docker")))
                .map(name -> ServerChoice.Source.valueOf(name.toUpperCase(Locale.ROOT)))
                .orElse(null);
    }

    ServerChoice toServerChoice() {
        return new ServerChoice(
                findSource(),
                getOptionOrVariable(mysqlUrl, "LOCKBENCH_MYSQL_URL")
                        .map(ServerUrl::parseMySqlUrl)
                        .orElse(null),
                getOptionOrVariable(postgresqlUrl, "LOCKBENCH_POSTGRESQL_URL")
                        .map(ServerUrl::parsePostgreSqlUrl)
                        .orElse(null),
                getOptionOrVariable(redisUrl, "LOCKBENCH_REDIS_URL")
                        .map(ServerUrl::parseRedisUrl)
                        .orElse(null));
    }

    /**
     * Returns {@code optionValue} if it is not null, otherwise the environment variable. A blank variable counts as unset.
     * An empty option is returned for validation to reject, because it is probably an unset shell variable.
     */
    static Optional<String> getOptionOrVariable(@Nullable String optionValue, String variableName) {
        return Optional.ofNullable(optionValue)
                .or(() -> Optional.ofNullable(System.getenv(variableName)).filter(value -> !value.isBlank()));
    }

    /**
     * Throws {@link InvalidInputException} for a database URL option whose engine is not in {@code usedEngines}, because
     * the user would take the verdict of another engine for that server's. An environment variable may be unused.
     */
    void checkEnginesUsed(List<DatabaseEngine> usedEngines) {
        checkEngineUsed(DatabaseEngine.MYSQL, mysqlUrl, usedEngines);
        checkEngineUsed(DatabaseEngine.POSTGRESQL, postgresqlUrl, usedEngines);
    }

    private static void checkEngineUsed(DatabaseEngine engine, @Nullable String url, List<DatabaseEngine> usedEngines) {
        if (url != null && !usedEngines.contains(engine)) {
            throw new InvalidInputException(
                    "--%1$s-url is set, but no variant uses %2$s. Add --set database.engine=%1$s, or omit --%1$s-url."
                            .formatted(engine.getKey(), engine.getDisplayName()));
        }
    }
}
