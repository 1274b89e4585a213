package io.lockbench.adapters.process;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's selection of servers. If a URL is set, no private server of that kind is started.
 *
 * @param durable whether a local database flushes its commits, as it does by default
 */
public record ServerChoice(
        @Nullable Source source,
        @Nullable ServerUrl mysql,
        @Nullable ServerUrl postgresql,
        @Nullable ServerUrl redis,
        boolean durable) {
    /** Uses local executables if available, and otherwise Docker. */
    public static final ServerChoice DEFAULT = new ServerChoice(null, null, null, null);

    public ServerChoice(
            @Nullable Source source,
            @Nullable ServerUrl mysql,
            @Nullable ServerUrl postgresql,
            @Nullable ServerUrl redis) {
        this(source, mysql, postgresql, redis, /* durable= */ true);
    }

    /** For an exploration, which measures no time and kills no server. */
    public ServerChoice withoutDurability() {
        return new ServerChoice(source, mysql, postgresql, redis, /* durable= */ false);
    }

    public Optional<ServerUrl> findDatabaseUrl(DatabaseEngine engine) {
        return Optional.ofNullable(
                switch (engine) {
                    case MYSQL -> mysql;
                    case POSTGRESQL -> postgresql;
                });
    }

    /** Returns the engines that have a URL. */
    public List<DatabaseEngine> listExternalEngines() {
        return Stream.of(DatabaseEngine.values())
                .filter(engine -> findDatabaseUrl(engine).isPresent())
                .toList();
    }

    /** The runtime of a private server. */
    public enum Source {
        LOCAL,
        DOCKER
    }
}
