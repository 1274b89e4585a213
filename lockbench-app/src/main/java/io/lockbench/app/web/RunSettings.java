package io.lockbench.app.web;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import io.lockbench.adapters.Json;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** Finds the settings in which runs of one scenario differ. */
final class RunSettings {
    private static final int MAX_DIFFERENCE_COUNT = 8;
    private static final int MAX_VALUE_LENGTH = 40;

    private RunSettings() {}

    /** Returns, by dotted key, the values that the variants have. */
    static Map<String, String> collectSettings(Scenario scenario) {
        Map<String, Set<String>> values = new TreeMap<>();
        addValues(
                "",
                Json.MAPPER.valueToTree(
                        Map.of("repeats", scenario.repeats(), "seed", scenario.seed(), "limits", scenario.limits())),
                values);
        scenario.variants().forEach(variant -> {
            addValues("", Json.MAPPER.valueToTree(variant.settings()), values);
            addValues(
                    "database.engine",
                    Json.MAPPER.valueToTree(variant.settings().getEngine().getKey()),
                    values);
        });
        // The variant names already include the strategy, and a search's rates are results, not settings.
        values.keySet().removeIf(key -> key.equals("strategy") || (scenario.isSearch() && key.equals(Variant.RATE)));
        Map<String, String> settings = new TreeMap<>();
        values.forEach((key, texts) -> settings.put(key, String.join("/", texts)));
        return settings;
    }

    private static void addValues(String key, JsonNode node, Map<String, Set<String>> values) {
        if (node.isObject()) {
            node.properties()
                    .forEach(field ->
                            addValues((key.isEmpty() ? "" : key + ".") + field.getKey(), field.getValue(), values));
        } else if (!node.isNull() && !(node.isArray() && node.isEmpty())) {
            values.computeIfAbsent(key, _ -> new LinkedHashSet<>())
                    .add(node.isValueNode() ? node.asString() : node.toString());
        }
    }

    /** Returns {@code runs}, each with its settings that another run of its scenario does not have. */
    static List<RunView> addDifferences(List<RunView> runs) {
        Map<String, Set<Map.Entry<String, String>>> commonSettings = new HashMap<>();
        runs.forEach(run -> commonSettings
                .computeIfAbsent(
                        run.scenario(), _ -> new HashSet<>(run.settings().entrySet()))
                .retainAll(run.settings().entrySet()));
        return runs.stream()
                .map(run -> run.withDifferences(run.settings().entrySet().stream()
                        .filter(not(requireNonNull(commonSettings.get(run.scenario()))::contains))
                        .limit(MAX_DIFFERENCE_COUNT)
                        .map(setting -> setting.getKey() + "="
                                + StringUtils.abbreviate(setting.getValue(), "…", MAX_VALUE_LENGTH))
                        .toList()))
                .toList();
    }
}
