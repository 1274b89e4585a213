package io.lockbench.adapters.scenario;

import io.lockbench.domain.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Settings from one source, by dotted key. Layers stack: defaults, the file, overrides, a variant.
 *
 * <p>Each entry of a map is stored under its own key, as a map of one entry. The map's own key is present only if the
 * whole map was given, and then it replaces the entries of the layers below.
 */
record SettingsLayer(Map<String, Node> values) {
    static final SettingsLayer EMPTY = new SettingsLayer(Map.of());

    /** Limits memory use, because every variant copies the entries. */
    private static final int MAX_KEY_COUNT = 1_000;

    static SettingsLayer of(SettingKeys keys, Map<String, Node> fields) {
        SettingsLayer layer = new SettingsLayer(new LinkedHashMap<>());
        flattenKeys(keys, fields).forEach((key, node) -> layer.addValue(keys, key, node));
        return layer;
    }

    static SettingsLayer of(String key, Node value) {
        return of(SettingKeys.SETTINGS, Map.of(key, value));
    }

    /** Returns the values by their dotted keys in the standard spelling, without interpreting them. */
    static Map<String, Node> flattenKeys(SettingKeys keys, Map<String, Node> fields) {
        Map<String, Node> flattened = new LinkedHashMap<>();
        flattenKeys(keys, "", fields, flattened);
        return flattened;
    }

    private static void flattenKeys(
            SettingKeys keys, String prefix, Map<String, Node> fields, Map<String, Node> flattened) {
        fields.forEach((rawKey, node) -> {
            String key = node.withOrigin(() -> keys.resolveKey(prefix + rawKey));
            if (key.equals(SettingKeys.RESET) && node instanceof Node.Sequence) {
                putOnce(flattened, SettingKeys.RESET_STEPS, node);
            } else if (keys.groups().containsKey(key)
                    && !((node.isNoneKeyword() || node.isEmpty()) && keys.acceptsNone(key))) {
                flattenKeys(keys, key + ".", node.asMap(key), flattened);
            } else {
                putOnce(flattened, key, node);
            }
        });
    }

    private void addValue(SettingKeys keys, String key, Node node) {
        Node value = node.isNoneKeyword() && keys.acceptsNone(key) ? new Node.Scalar(null, node.origin()) : node;
        if (keys.groups().containsKey(key)) {
            keys.values().keySet().stream()
                    .filter(member -> member.startsWith(key + "."))
                    .forEach(member -> putOnce(values, member, value));
            return;
        }
        Optional<String> map = keys.findEnclosingMap(key);
        if (map.isPresent()) {
            addEntry(map.get(), key.substring(map.get().length() + 1), value);
            return;
        }
        putOnce(values, key, value);
        if (keys.maps().contains(key)) {
            value.asMap(key).forEach((name, entry) -> addEntry(key, name, entry));
        }
    }

    private void addEntry(String mapKey, String name, Node value) {
        if (values.size() >= MAX_KEY_COUNT) {
            throw value.createError("%s has too many entries; the maximum is %s keys and entries in total"
                    .formatted(mapKey, MAX_KEY_COUNT));
        }
        value.runCheck(() -> SettingKeys.checkEntryName(mapKey, name));
        putOnce(values, normalizeKey(mapKey + "." + name), new Node.Mapping(Map.of(name, value), value.origin()));
    }

    private static void putOnce(Map<String, Node> values, String key, Node node) {
        if (values.put(key, node) != null) {
            throw node.createError(key + " is given twice");
        }
    }

    /** Header names are case-insensitive. */
    private static String normalizeKey(String key) {
        return key.startsWith(SettingKeys.HEADERS) ? key.toLowerCase(Locale.ROOT) : key;
    }

    boolean hasValue(String key) {
        return values.containsKey(key) && !values.get(key).isEmpty();
    }

    /** Returns whether this layer contains {@code key}, even with the value {@code none}. */
    boolean containsKey(String key) {
        return values.containsKey(normalizeKey(key));
    }

    /** Returns whether this layer overrides a lower layer's value for {@code key}. */
    boolean overridesKey(String key) {
        return containsKey(key) || containsMapOf(key);
    }

    /** Returns whether {@code key} is an entry of a map that this layer replaces entirely. */
    boolean containsMapOf(String key) {
        return SettingKeys.SETTINGS
                .findEnclosingMap(key)
                .filter(values::containsKey)
                .isPresent();
    }

    /** Returns whether this layer contains {@code key} or any key nested under it. */
    boolean containsKeyOrMember(String key) {
        return containsKey(key) || values.keySet().stream().anyMatch(member -> member.startsWith(key + "."));
    }

    /** Returns the entries of {@code mapKey} by name, in the original spelling, with any overrides of their members. */
    Map<String, Node> getEntries(String mapKey) {
        Map<String, Node> entries = new LinkedHashMap<>();
        values.forEach((key, entry) -> {
            if (key.startsWith(mapKey + ".")) {
                entries.putAll(entry.asMap(key));
            }
        });
        return SettingKeys.RECORD_MAPS.contains(mapKey) ? mergeMembers(mapKey, entries) : entries;
    }

    private static Map<String, Node> mergeMembers(String mapKey, Map<String, Node> entries) {
        Map<String, Node> merged = new LinkedHashMap<>(entries);
        merged.keySet().removeIf(name -> name.contains("."));
        entries.forEach((name, value) -> {
            String[] segments = name.split("\\.", 2);
            if (segments.length == 2) {
                Node entry = merged.getOrDefault(segments[0], new Node.Scalar(null, value.origin()));
                Map<String, Node> members = new LinkedHashMap<>(entry.asMap(mapKey + "." + segments[0]));
                Names.findName(segments[1], members.keySet()).ifPresent(members::remove);
                members.put(segments[1], value);
                merged.put(segments[0], new Node.Mapping(members, entry.origin()));
            }
        });
        return merged;
    }

    /** Returns a copy in which {@code oldKey} and the keys under it start with {@code newKey}. */
    SettingsLayer withRenamedKey(String oldKey, String newKey) {
        Map<String, Node> renamed = new LinkedHashMap<>();
        values.forEach((key, node) -> putOnce(
                renamed, (key + ".").startsWith(oldKey + ".") ? newKey + key.substring(oldKey.length()) : key, node));
        return new SettingsLayer(renamed);
    }

    /** Returns the first non-empty value in {@code group}. */
    Optional<Node> findFirstInGroup(String group) {
        return values.keySet().stream()
                .filter(key -> key.startsWith(group + ".") && hasValue(key))
                .findFirst()
                .map(values::get);
    }

    SettingsLayer withOverrides(SettingsLayer overrides) {
        Map<String, Node> merged = new LinkedHashMap<>(values);
        findSupersededKeys(overrides).forEach(key -> merged.remove("storm." + key));
        merged.keySet()
                .removeIf(key ->
                        overrides.containsMapOf(key) || overrides.replacesEntryOf(key) || overrides.replacesReset(key));
        merged.putAll(overrides.values);
        return new SettingsLayer(merged);
    }

    /** Returns whether {@code key} is a member, such as {@code operations.transfer.weight}, of an entry in this layer. */
    private boolean replacesEntryOf(String key) {
        int dotIndex = key.indexOf('.', key.indexOf('.') + 1);
        return dotIndex > 0
                && SettingKeys.RECORD_MAPS.stream().anyMatch(map -> key.startsWith(map + "."))
                && values.containsKey(key.substring(0, dotIndex));
    }

    /** A list of reset steps replaces a single step, and a single step or {@code none} replaces a list. */
    private boolean replacesReset(String key) {
        return key.equals(SettingKeys.RESET_STEPS)
                ? containsKeyOrMember(SettingKeys.RESET)
                : key.startsWith(SettingKeys.RESET + ".") && containsKey(SettingKeys.RESET_STEPS);
    }

    /** Returns the storm keys that are not inherited, because {@code overrides} selects another storm kind. */
    private List<String> findSupersededKeys(SettingsLayer overrides) {
        List<String> supersededKeys = new ArrayList<>();
        if (overrides.hasValue("storm.orders")) {
            supersededKeys.addAll(List.of("duration", "rate", "stages", "arrivals"));
        }
        if (overrides.hasValue("storm.stages")) {
            supersededKeys.addAll(List.of("orders", "duration", "rate"));
        }
        if (overrides.hasValue("storm.rate")) {
            supersededKeys.addAll(List.of("orders", "stages"));
        }
        if (overrides.hasValue("storm.duration")) {
            supersededKeys.add("orders");
        }
        // storm.writers is the concurrency of a closed loop, but only an upper limit in an open loop.
        if (isOpenLoop() ? overrides.hasValue("storm.orders") : overrides.isOpenLoop()) {
            supersededKeys.add("writers");
        }
        return supersededKeys;
    }

    private boolean isOpenLoop() {
        return hasValue("storm.rate") || hasValue("storm.stages");
    }
}
