package io.lockbench.adapters.scenario;

import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.LiteralNone;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The dotted keys of a settings record, derived from its components so that they are declared only once. The key of a
 * map entry is the map's key followed by the entry's name, as in {@code service.headers.Accept}.
 */
record SettingKeys(Map<String, SettingProperty> values, Map<String, SettingProperty> groups, List<String> maps) {
    static final String HEADERS = "service.headers";
    static final String RESET = "service.reset";
    static final String RESET_STEPS = "service.reset-steps";

    /** The keys under which a list in {@code service.reset}, and a service's {@code operations}, are bound. */
    static final List<String> INTERNAL_KEYS = List.of(RESET_STEPS, "service.operations");

    /** The maps whose entries have keys of their own, such as {@code operations.transfer.weight}. */
    static final List<String> RECORD_MAPS = List.of("operations", "service.operations", "parameters");

    private static final Pattern SECRET_KEY = Pattern.compile(
            "\\.(headers|form|login|service\\.database)\\.|\\.env\\.($|.*(" + ServiceCommand.SECRET_NAME + "))");
    static final SettingKeys SETTINGS = of(SettingsDocument.class);

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w.-]*");

    static SettingKeys of(Class<?> type) {
        SettingKeys keys = new SettingKeys(new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
        keys.collectKeys(type, "");
        return keys;
    }

    /** Returns whether {@code key}, in any spelling and with any prefix, may contain credentials. */
    static boolean isSecret(String key) {
        return SECRET_KEY
                .matcher(("." + key + ".").toLowerCase(Locale.ROOT).replaceAll("[-_\\s]", ""))
                .find();
    }

    private void collectKeys(Class<?> type, String prefix) {
        for (SettingProperty property : SettingProperty.listProperties(type)) {
            String key = prefix + property.name();
            if (property.isGroup()) {
                groups.put(key, property);
                collectKeys(property.getRawType(), key + ".");
            } else {
                values.put(key, property);
            }
            if (property.type().isMapLikeType()) {
                maps.add(key);
            }
        }
    }

    List<String> listKeys() {
        return Stream.concat(groups.keySet().stream(), values.keySet().stream()).toList();
    }

    /** Returns the first key of {@code property}, or empty if it belongs to a list item or a shorthand record. */
    Optional<String> findKey(SettingProperty property) {
        return listKeys().stream()
                .filter(key -> property.equals(values.getOrDefault(key, groups.get(key))))
                .findFirst();
    }

    /**
     * Returns whether {@code none} unsets {@code key}. It does not for a key that selects the workload, nor inside a
     * list item, where an absent {@code share} means the default share.
     */
    boolean acceptsNone(String key) {
        SettingProperty property = values.getOrDefault(key, groups.get(key));
        if (property == null || property.parameter().hasAnnotation(LiteralNone.class)) {
            return false;
        }
        return property.type().isContainerType() || (key.contains(".") && property.isNullable());
    }

    /** Returns the key of the map that {@code key} is an entry of. */
    Optional<String> findEnclosingMap(String key) {
        return maps.stream()
                .filter(map -> {
                    int entryIndex = findEntryIndex(key, map);
                    return entryIndex > 0
                            && Names.findName(key.substring(0, entryIndex - 1), List.of(map))
                                    .isPresent();
                })
                .findFirst();
    }

    /** Returns the index in {@code key} after as many segments as {@code mapKey} has, or 0 if it has no more. */
    private static int findEntryIndex(String key, String mapKey) {
        return StringUtils.ordinalIndexOf(key, ".", StringUtils.countMatches(mapKey, '.') + 1) + 1;
    }

    /**
     * Returns the canonical spelling of {@code rawKey}, preserving a map entry's name. The error for an unknown key in
     * a known group suggests only that group's keys.
     */
    String resolveKey(String rawKey) {
        Optional<String> map = findEnclosingMap(rawKey);
        if (map.isPresent()) {
            String entryName = rawKey.substring(findEntryIndex(rawKey, map.get()));
            checkEntryName(map.get(), entryName);
            return map.get() + "." + entryName;
        }
        String group = rawKey.substring(0, rawKey.indexOf('.') + 1).toLowerCase(Locale.ROOT);
        List<String> groupKeys =
                listKeys().stream().filter(key -> key.startsWith(group)).toList();
        return Names.resolveName("key", rawKey, groupKeys.isEmpty() ? listKeys() : groupKeys);
    }

    /** The error quotes only the valid prefix of a header name, because the rest may be the header's value. */
    static void checkEntryName(String mapKey, String entryName) {
        if (entryName.isBlank()) {
            throw new InvalidInputException(mapKey + " has an entry with no name");
        }
        Matcher validPrefix = HEADER_NAME.matcher(entryName);
        if (mapKey.endsWith("headers") && validPrefix.lookingAt() && validPrefix.end() < entryName.length()) {
            throw new InvalidInputException(
                    "%s has an invalid character in the header name that starts with '%s'. Write NAME: VALUE in a file, and %s.NAME=VALUE in an option"
                            .formatted(mapKey, validPrefix.group(), mapKey));
        }
    }
}
