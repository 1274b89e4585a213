package io.lockbench.adapters;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Translates a PostgreSQL URL's options to pgjdbc's, and validates them, because the driver ignores unknown names. */
final class PostgreSqlUrlOptions {
    static final String DATABASE_OPTION = PGProperty.PG_DBNAME.getName();

    /** These would select another server than the URL's, or have no effect. */
    private static final Set<String> UNSUPPORTED_NAMES =
            Set.of("PGHOST", "PGPORT", "service", "replication", "loggerLevel", "loggerFile");

    /** The names in libpq that differ by more than case and underscores. */
    private static final Map<String, PGProperty> LIBPQ_ALIASES = Map.of(
            "dbname",
            PGProperty.PG_DBNAME,
            "keepalives",
            PGProperty.TCP_KEEP_ALIVE,
            "target_session_attrs",
            PGProperty.TARGET_SERVER_TYPE);

    private static final Map<String, String> LIBPQ_SERVER_TYPES = Map.of(
            "read-write",
            "primary",
            "read-only",
            "secondary",
            "standby",
            "secondary",
            "prefer-standby",
            "preferSecondary");
    private static final Map<String, String> LIBPQ_BOOLEANS = Map.of("0", "false", "1", "true");
    private static final List<String> BOOLEANS = List.of("true", "false");
    private static final List<String> ENCRYPTED_MODES = List.of("require", "verify-ca", "verify-full");
    private static final Map<String, PGProperty> PROPERTIES = loadProperties();

    private PostgreSqlUrlOptions() {}

    /** @param isJdbcUrl selects pgjdbc's meaning of the TLS options instead of libpq's */
    static Map<String, String> parse(List<ServerUrlParts.Option> query, boolean isJdbcUrl) {
        Map<String, String> options =
                UrlOptions.parse(DatabaseEngine.POSTGRESQL, query, option -> Optional.of(normalizeOption(option)));
        translateSystemRootCertificate(options);
        mergeSslOption(options, isJdbcUrl);
        // With a root certificate, libpq's require verifies the server's certificate. pgjdbc's does not.
        if (!isJdbcUrl && options.containsKey("sslrootcert")) {
            options.replace("sslmode", "require", "verify-ca");
        }
        return options;
    }

    private static Map.Entry<String, String> normalizeOption(ServerUrlParts.Option option) {
        if (Names.findName(option.name(), List.of("host", "hostaddr", "port")).isPresent()) {
            throw new InvalidInputException(
                    "is not supported. Specify one host and port, as in postgresql://host:5432/database.");
        }
        PGProperty property = Names.findName(option.name(), PROPERTIES.keySet())
                .map(PROPERTIES::get)
                .orElseThrow(() -> new InvalidInputException(
                        "is unknown or not supported. " + UrlOptions.suggestName(option.name(), PROPERTIES.keySet())));
        return Map.entry(
                property.getName(), normalizeValue(property, UrlOptions.requireValue(option, property.getName())));
    }

    private static String normalizeValue(PGProperty property, String value) {
        String defaultValue = requireNonNullElse(property.getDefaultValue(), "");
        if (property == PGProperty.SSL || BOOLEANS.contains(defaultValue)) {
            return UrlOptions.resolveChoice(LIBPQ_BOOLEANS.getOrDefault(value, value), BOOLEANS);
        }
        String[] choices = property.getChoices();
        if (choices != null) {
            // requireAuth is a list.
            Stream<String> elements =
                    property == PGProperty.REQUIRE_AUTH ? Stream.of(value.split(",", -1)) : Stream.of(value);
            return elements.map(element -> UrlOptions.resolveChoice(
                            LIBPQ_SERVER_TYPES.getOrDefault(element, element), List.of(choices)))
                    .collect(joining(","));
        }
        if (defaultValue.matches("-?\\d+") && !value.matches("-1|\\d{1,9}")) {
            throw new InvalidInputException("must be an integer, without a unit.");
        }
        return value;
    }

    /** Replaces libpq's sslrootcert=system with Java's trust store. */
    private static void translateSystemRootCertificate(Map<String, String> options) {
        if (options.remove("sslrootcert", "system")) {
            options.putIfAbsent("sslfactory", DefaultJavaSSLFactory.class.getName());
            if (!options.computeIfAbsent("sslmode", _ -> "verify-full").equals("verify-full")) {
                throw new InvalidInputException("the PostgreSQL URL's sslrootcert=system requires sslmode=verify-full");
            }
        }
    }

    /** Replaces ssl, which the driver ignores if sslmode is set. */
    private static void mergeSslOption(Map<String, String> options, boolean isJdbcUrl) {
        String ssl = options.remove("ssl");
        if (ssl == null) {
            return;
        }
        boolean isEncrypted = ssl.equals("true");
        String encryptedMode = isJdbcUrl ? "verify-full" : "require";
        String mode = options.computeIfAbsent("sslmode", _ -> isEncrypted ? encryptedMode : "disable");
        if (ENCRYPTED_MODES.contains(mode) != isEncrypted) {
            throw new InvalidInputException("the PostgreSQL URL's ssl and sslmode conflict. Keep only sslmode.");
        }
    }

    private static Map<String, PGProperty> loadProperties() {
        Map<String, PGProperty> properties = new TreeMap<>(LIBPQ_ALIASES);
        for (PGProperty property : PGProperty.values()) {
            if (!UNSUPPORTED_NAMES.contains(property.getName())) {
                properties.put(property.getName(), property);
            }
        }
        return properties;
    }
}
