package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Names;
import java.util.List;
import java.util.stream.Stream;

/** A database engine that a variant runs on. */
public enum DatabaseEngine {
    @JsonProperty("mysql")
    MYSQL("MySQL", DatabaseSettings.Isolation.REPEATABLE_READ),
    @JsonProperty("postgresql")
    POSTGRESQL("PostgreSQL", DatabaseSettings.Isolation.READ_COMMITTED);

    private final String displayName;
    private final DatabaseSettings.Isolation defaultIsolation;

    DatabaseEngine(String displayName, DatabaseSettings.Isolation defaultIsolation) {
        this.displayName = displayName;
        this.defaultIsolation = defaultIsolation;
    }

    /** Returns the engine whose key matches {@code input}, or throws an "unknown {@code settingName}" error. */
    public static DatabaseEngine parseKey(String settingName, String input) {
        List<String> keys = Stream.of(values()).map(DatabaseEngine::getKey).toList();
        return values()[keys.indexOf(Names.resolveName(settingName, input, keys))];
    }

    public String getDisplayName() {
        return displayName;
    }

    /** Returns the name in scenarios, options and URL schemes. */
    public String getKey() {
        return Names.toExternalName(this);
    }

    public DatabaseSettings.Isolation getDefaultIsolation() {
        return defaultIsolation;
    }
}
