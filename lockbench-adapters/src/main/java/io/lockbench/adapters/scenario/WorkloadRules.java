package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.service.Template;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Defines the keys that each workload accepts, and how its defaults differ from those of {@code stock}. */
final class WorkloadRules {
    private static final List<String> LOAD_KEY_PREFIXES = List.of(
            "stock.products",
            "stock.quantity",
            "stock.keys",
            "stock.skew",
            "stock.hot",
            "storm.",
            "probe.",
            "warmup",
            "database.engine",
            "operations",
            "parameters");
    private static final List<String> SERVICE_KEY_PREFIXES =
            List.of("service.", "explore.", "sql.setup", "instances", "latency", "faults");
    private static final List<String> STARTED_SERVICE_KEY_PREFIXES = List.of(
            "explore.",
            "service.env",
            "service.ready",
            "service.restart",
            "sql.setup",
            "instances",
            "latency",
            "faults");
    private static final List<String> SQL_KEY_PREFIXES = List.of(
            "sql.",
            "explore.actors",
            "explore.setup",
            "explore.ignore",
            "explore.preemptions",
            "explore.timeout",
            "transaction.",
            "threads",
            "hold",
            "pool.",
            "retry.",
            "admission.",
            "lock.timeout",
            "latency",
            "faults");

    /** The workload that a document describes. */
    enum Kind {
        STOCK,
        SERVICE,
        SQL
    }

    private WorkloadRules() {}

    static Kind detectKind(SettingsLayer userSettings) {
        if (userSettings.findFirstInGroup("service").isPresent()) {
            return Kind.SERVICE;
        }
        return userSettings
                        .findFirstInGroup("sql")
                        .or(() -> userSettings.findFirstInGroup("transaction"))
                        .or(() -> userSettings.findFirstInGroup("operations"))
                        .or(() -> userSettings.findFirstInGroup("parameters"))
                        .isPresent()
                ? Kind.SQL
                : Kind.STOCK;
    }

    /** Merges {@code userSettings} over the defaults, and rejects keys that do not apply to the workload. */
    static SettingsLayer withDefaults(SettingsLayer userSettings) {
        Kind kind = detectKind(userSettings);
        SettingsLayer defaults = createEngineDefaults(userSettings);
        if (kind == Kind.STOCK) {
            userSettings.findFirstInGroup("explore").ifPresent(node -> {
                throw node.createError("explore does not apply to the stock workload, only to your own sql or service");
            });
            return defaults.withOverrides(userSettings);
        }
        List<String> workloadPrefixes = kind == Kind.SERVICE ? SERVICE_KEY_PREFIXES : SQL_KEY_PREFIXES;
        userSettings.values().forEach((key, node) -> {
            if (Stream.concat(LOAD_KEY_PREFIXES.stream(), workloadPrefixes.stream())
                    .noneMatch(key::startsWith)) {
                throw node.createError(
                        "%s does not apply to the %s workload".formatted(key, Names.toExternalName(kind)));
            }
            if (kind == Kind.SERVICE
                    && !node.isEmpty()
                    && !hasCommand(userSettings)
                    && STARTED_SERVICE_KEY_PREFIXES.stream().anyMatch(key::startsWith)) {
                throw node.createError(
                        key + " needs service.command, because it applies only to a service that LockBench starts");
            }
        });
        if (!userSettings.hasValue("service.read.path") && !userSettings.hasValue("sql.probe")) {
            defaults = defaults.withOverrides(createDefaultLayer("probe.rate", "0"));
        }
        if (kind == Kind.SQL) {
            defaults = defaults.withOverrides(createDefaultLayer("via", "direct"))
                    .withOverrides(createDefaultLayer("transaction.retry", "new-transaction"))
                    .withOverrides(createIsolationLayer("transaction.isolation", userSettings));
        }
        return defaults.withOverrides(
                        hasHoldStep(userSettings) ? SettingsLayer.EMPTY : createDefaultLayer("hold", "0s"))
                // The workload determines the type of an operation's steps, so a service binds them under its own key.
                .withOverrides(
                        kind == Kind.SERVICE
                                ? userSettings.withRenamedKey("operations", "service.operations")
                                : userSettings);
    }

    /** Returns the defaults, with the engine that {@code userSettings} select and its isolation level. */
    static SettingsLayer createEngineDefaults(SettingsLayer userSettings) {
        return ScenarioDocument.DEFAULTS
                .settings()
                .withOverrides(createDefaultLayer(
                        "database.engine", detectEngine(userSettings).getKey()))
                .withOverrides(createIsolationLayer("database.isolation", userSettings));
    }

    private static SettingsLayer createIsolationLayer(String key, SettingsLayer userSettings) {
        return createDefaultLayer(
                key, Names.toExternalName(detectEngine(userSettings).getDefaultIsolation()));
    }

    /** Returns {@code database.engine}, which defaults to the engine of {@code service.database} and must not contradict it. */
    static DatabaseEngine detectEngine(SettingsLayer userSettings) {
        Optional<DatabaseEngine> serviceEngine = findServiceEngine(userSettings);
        if (!userSettings.hasValue("database.engine")) {
            return serviceEngine.orElse(DatabaseEngine.MYSQL);
        }
        Node node = requireNonNull(userSettings.values().get("database.engine"));
        String rawKey = node.asString("database.engine");
        DatabaseEngine engine = node.withOrigin(() -> DatabaseEngine.parseKey("database.engine", rawKey));
        if (serviceEngine.isPresent() && serviceEngine.get() != engine) {
            throw node.createError(
                    "database.engine is %s, but service.database is a %s URL. Remove database.engine, because the URL selects the engine"
                            .formatted(engine.getKey(), serviceEngine.get().getDisplayName()));
        }
        return engine;
    }

    /** An unset environment variable or an invalid URL selects no engine, and is reported when the scenario runs. */
    private static Optional<DatabaseEngine> findServiceEngine(SettingsLayer userSettings) {
        if (!userSettings.hasValue("service.database")) {
            return Optional.empty();
        }
        String url =
                requireNonNull(userSettings.values().get("service.database")).asString("service.database");
        for (String placeholder : Template.findPlaceholders(url)) {
            if (placeholder.startsWith(Template.ENV_PREFIX)) {
                String value = System.getenv(placeholder.substring(Template.ENV_PREFIX.length()));
                url = url.replace(
                        "${" + placeholder + "}", requireNonNullElse(value, "").strip());
            }
        }
        return ServerUrl.findEngine(url);
    }

    private static boolean hasCommand(SettingsLayer userSettings) {
        Node command = userSettings.values().get("service.command");
        return command != null && !command.asList().isEmpty();
    }

    private static boolean hasHoldStep(SettingsLayer userSettings) {
        return Stream.concat(
                        Stream.ofNullable(userSettings.values().get("transaction.steps")),
                        userSettings.getEntries("operations").values().stream()
                                .flatMap(operation -> operation.asMap("an operation").values().stream()))
                .flatMap(steps -> steps.asList().stream())
                .anyMatch(SqlChecks::isHold);
    }

    private static SettingsLayer createDefaultLayer(String key, String value) {
        return SettingsLayer.of(key, new Node.Scalar(value, "defaults"));
    }
}
