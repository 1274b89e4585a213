package io.lockbench.adapters.scenario;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A caller's overrides for a scenario.
 *
 * @param strategies the only strategies to run, or empty to keep the scenario's
 * @param set values by dotted key
 * @param vary lists of values by dotted key
 */
public record Overrides(List<Node> strategies, Map<String, Node> set, Map<String, Node> vary) {
    public static final Overrides NONE = new Overrides(List.of(), Map.of(), Map.of());

    private static final Pattern TEXT_KEY = Pattern.compile("(?i)service\\.(headers\\.|\\w{1,10}\\.body$)");

    Overrides retainEngine() {
        Map<String, Node> engine = new HashMap<>(set);
        engine.keySet().retainAll(Set.of("database.engine"));
        return new Overrides(List.of(), engine, Map.of());
    }

    /** Parses {@code --strategy NAME}, {@code --set KEY=VALUE} and {@code --vary KEY=V1,V2}. */
    public static Overrides fromOptions(List<String> strategies, List<String> set, List<String> vary) {
        return new Overrides(
                strategies.stream()
                        .<Node>map(name -> new Node.Scalar(name, "--strategy"))
                        .toList(),
                parsePairs("--set", set, Overrides::readSetValue),
                parsePairs(
                        "--vary",
                        vary,
                        (_, values) -> Yaml.parseOptionValue(
                                "--vary",
                                values.startsWith("[") || values.startsWith("{") ? values : "[" + values + "]")));
    }

    /** A body or a header's value is text even if it starts with a bracket, as JSON does. */
    private static Node readSetValue(String key, String value) {
        return TEXT_KEY.matcher(key).find() && (value.startsWith("[") || value.startsWith("{"))
                ? new Node.Scalar(value, "--set")
                : Yaml.parseOptionValue("--set", value);
    }

    /** Returns a copy with the {@code --limit} values added. */
    public Overrides withLimits(List<String> limits) {
        Map<String, Node> mergedValues = new LinkedHashMap<>(set);
        if (!limits.isEmpty()
                && mergedValues.put(
                                "limits",
                                new Node.Sequence(
                                        limits.stream()
                                                .<Node>map(limit -> new Node.Scalar(limit, "--limit"))
                                                .toList(),
                                        "--limit"))
                        != null) {
            throw new InvalidInputException("limits are given by both --limit and --set");
        }
        return new Overrides(strategies, mergedValues, vary);
    }

    /** Masks credentials, and every override of parameters if {@code masksParameters}. */
    List<String> toArguments(boolean masksParameters) {
        List<String> arguments = new ArrayList<>();
        if (!strategies.isEmpty()) {
            Collections.addAll(
                    arguments,
                    "--strategy",
                    strategies.stream().map(name -> name.formatValue(false)).collect(joining(",")));
        }
        set.forEach((key, value) -> Collections.addAll(arguments, "--set", formatPair(key, value, masksParameters)));
        vary.forEach(
                (key, values) -> Collections.addAll(arguments, "--vary", formatPair(key, values, masksParameters)));
        return arguments;
    }

    private static String formatPair(String key, Node value, boolean masksParameters) {
        String text = value.formatValueOfKey(key, false);
        boolean mayHaveSecret = masksParameters
                && Stream.of("parameters", "actors").anyMatch((key + text).toLowerCase(Locale.ROOT)::contains);
        return key + "=" + (mayHaveSecret ? Secret.MASK : ServerUrl.redactCredentials(text));
    }

    private static Map<String, Node> parsePairs(
            String option, List<String> pairs, BiFunction<String, String, Node> readValue) {
        Map<String, Node> values = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                // Quote only the key, because the remaining text may be a secret header value.
                throw new InvalidInputException("%s expects KEY=VALUE, as in pool.size=20, but no = follows '%s'"
                        .formatted(option, pair.strip().split("[:\\s]", 2)[0]));
            }
            if (values.put(parts[0].strip(), readValue.apply(parts[0].strip(), parts[1].strip())) != null) {
                throw new InvalidInputException("%s: %s is given twice".formatted(option, parts[0]));
            }
        }
        return values;
    }
}
