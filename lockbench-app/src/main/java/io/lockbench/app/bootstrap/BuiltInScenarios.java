package io.lockbench.app.bootstrap;

import io.lockbench.adapters.Resources;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import java.util.List;
import java.util.stream.Stream;

/** The scenarios that ship with LockBench, as YAML resources. */
public final class BuiltInScenarios {
    public static final String DEFAULT = "bleed";

    /** The scenario names, in display order. */
    public static final List<String> NAMES = List.of(
            DEFAULT,
            "checkout",
            "bleed-long",
            "throughput",
            "all",
            "backoff",
            "capacity",
            "lua-vs-pessimistic",
            "scale-out",
            "fk-deadlock",
            "pool-size",
            "spike",
            "threads",
            "contention",
            "engines",
            "coupon",
            "transfer",
            "job-queue",
            "named-lock",
            "nested-connection",
            "missing-index",
            "stale-retry",
            "sandbox",
            "lease-expiry",
            "pause",
            "early-unlock",
            "redis-failover",
            "holder-crash",
            "commit-unknown",
            "write-behind-crash",
            "network-latency",
            "chaos");

    /** Those that have no load to run. */
    public static final List<String> EXPLORE_ONLY_NAMES = List.of("isolation");

    public static final List<String> ALL_NAMES =
            Stream.concat(NAMES.stream(), EXPLORE_ONLY_NAMES.stream()).toList();

    private BuiltInScenarios() {}

    /** Throws {@link InvalidInputException} if {@code requestedName} can only be explored. */
    public static void checkRunnable(String requestedName) {
        Names.findName(requestedName, EXPLORE_ONLY_NAMES).ifPresent(name -> {
            throw new InvalidInputException("%1$s has no load to run. Use 'lockbench explore %1$s'".formatted(name));
        });
    }

    public static ScenarioSource getSource(String requestedName) {
        String name = Names.resolveName("scenario", requestedName, ALL_NAMES);
        return ScenarioSource.ofBuiltIn(name, readYaml(name));
    }

    public static String readYaml(String requestedName) {
        return Resources.readText(
                BuiltInScenarios.class,
                "/scenarios/" + Names.resolveName("scenario", requestedName, ALL_NAMES) + ".yaml");
    }
}
