package io.lockbench.adapters;

import com.mysql.cj.conf.PropertyDefinition;
import com.mysql.cj.conf.PropertyDefinitions;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.exceptions.CJException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/** Validates a MySQL URL's options against Connector/J's definitions, because the driver ignores unknown names. */
final class MySqlUrlOptions {
    private static final Map<String, PropertyDefinition<?>> DEFINITIONS = loadDefinitions();

    /**
     * Options that the driver has removed and now always applies, but that are common in URLs. None affects security.
     */
    private static final List<String> OBSOLETE_NAMES =
            List.of("useUnicode", "useLegacyDatetimeCode", "useJDBCCompliantTimezoneShift");

    private MySqlUrlOptions() {}

    /** Returns the options in Connector/J's spelling. */
    static Map<String, String> parse(List<ServerUrlParts.Option> query, boolean mariaDbScheme) {
        Map<String, String> options = UrlOptions.parse(DatabaseEngine.MYSQL, query, MySqlUrlOptions::normalizeOption);
        SslModes.mergeLegacyOptions(options, mariaDbScheme);
        return options;
    }

    private static Optional<Map.Entry<String, String>> normalizeOption(ServerUrlParts.Option option) {
        if (option.value() != null
                && Names.findName(option.name(), OBSOLETE_NAMES).isPresent()) {
            return Optional.empty();
        }
        PropertyDefinition<?> definition = Names.findName(option.name(), DEFINITIONS.keySet())
                .map(DEFINITIONS::get)
                .orElseThrow(
                        () -> new InvalidInputException("is unknown to Connector/J. " + suggestName(option.name())));
        return Optional.of(Map.entry(
                definition.getName(),
                normalizeValue(definition, UrlOptions.requireValue(option, definition.getName()))));
    }

    private static String normalizeValue(PropertyDefinition<?> definition, String value) {
        if (definition.hasValueConstraints()) {
            List<String> allowed = List.of(definition.getAllowableValues());
            String translated =
                    definition.getPropertyKey() == PropertyKey.sslMode ? SslModes.translateMariaDbMode(value) : value;
            return UrlOptions.resolveChoice(translated, allowed);
        }
        Properties properties = new Properties();
        properties.setProperty(definition.getName(), value);
        try {
            definition.createRuntimeProperty().initializeFrom(properties, null);
        } catch (CJException e) {
            throw new InvalidInputException("must be a number from %s to %s."
                    .formatted(definition.getLowerBound(), definition.getUpperBound()));
        }
        return value;
    }

    private static String suggestName(String unknownName) {
        boolean meansSslMode = List.of("ssl", "tls").contains(unknownName.toLowerCase(Locale.ROOT));
        return UrlOptions.suggestName(meansSslMode ? "sslMode" : unknownName, DEFINITIONS.keySet());
    }

    /** Returns the definitions by name and alias, except X DevAPI properties, which do not affect JDBC. */
    private static Map<String, PropertyDefinition<?>> loadDefinitions() {
        Map<String, PropertyDefinition<?>> definitions = new TreeMap<>();
        for (PropertyKey key : PropertyKey.values()) {
            PropertyDefinition<?> definition = PropertyDefinitions.getPropertyDefinition(key);
            if (definition != null && !definition.getCategory().equals(PropertyDefinitions.CATEGORY_XDEVAPI)) {
                definitions.put(key.getKeyName(), definition);
                if (key.getCcAlias() != null) {
                    definitions.put(key.getCcAlias(), definition);
                }
            }
        }
        return definitions;
    }
}
