package io.lockbench.adapters;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server's address and credentials. {@link #toString} omits the credentials.
 *
 * @param database the path without its slash, or empty
 * @param options the query's parameters, with the driver's spelling of each name and enumerated value
 */
public record ServerUrl(
        String scheme,
        String host,
        int port,
        String user,
        String password,
        String database,
        Map<String, String> options) {

    private static final String MYSQL_HELP = "the MySQL URL must look like mysql://USER:PASSWORD@host:3306/database";
    private static final String POSTGRESQL_HELP =
            "the PostgreSQL URL must look like postgresql://USER:PASSWORD@host:5432/database, with one TCP host";
    private static final String REDIS_HELP = "the Redis URL must look like redis://:PASSWORD@host:6379/0";

    /** Matches to the end of the line, since a password may contain spaces. Skips the examples in help texts. */
    private static final Pattern AFTER_SERVER_SCHEME =
            Pattern.compile("(?<=(?i:mysql|mariadb|postgres|postgresql|redis|rediss)://)(?!(USER)?:PASSWORD@host:).+");

    public static ServerUrl parseMySqlUrl(String text) {
        ServerUrlParts parts = ServerUrlParts.parse(text, List.of("mysql", "mariadb"), 3306, MYSQL_HELP);
        return createUrl(
                "mysql",
                parts,
                MySqlUrlOptions.parse(parts.query(), parts.scheme().equals("mariadb")));
    }

    /** As in libpq, the user defaults to the operating system's, and the database to the user. */
    public static ServerUrl parsePostgreSqlUrl(String text) {
        String url = LibpqKeywords.convertToUrl(text.strip());
        ServerUrlParts parts = ServerUrlParts.parse(url, List.of("postgresql", "postgres"), 5432, POSTGRESQL_HELP);
        Map<String, String> options = PostgreSqlUrlOptions.parse(parts.query(), url.startsWith("jdbc:"));
        String explicitUser = mergeComponent("user", parts.user(), options.remove("user"));
        String user = explicitUser.isEmpty() ? System.getProperty("user.name") : explicitUser;
        String password = mergeComponent("password", parts.password(), options.remove("password"));
        String database =
                mergeComponent("database", parts.database(), options.remove(PostgreSqlUrlOptions.DATABASE_OPTION));
        return new ServerUrl(
                "postgresql",
                parts.host(),
                parts.port(),
                user,
                password,
                database.isEmpty() ? user : database,
                options);
    }

    public static ServerUrl parseRedisUrl(String text) {
        ServerUrlParts parts = ServerUrlParts.parse(text, List.of("redis", "rediss"), 6379, REDIS_HELP);
        Map<String, String> options = new HashMap<>();
        for (ServerUrlParts.Option option : parts.query()) {
            if (!List.of("user", "password").contains(option.name())
                    || option.value() == null
                    || options.put(option.name(), option.value()) != null) {
                throw new InvalidInputException(REDIS_HELP);
            }
        }
        if (!parts.database().matches("\\d{0,5}")) {
            throw new InvalidInputException(REDIS_HELP);
        }
        return createUrl(parts.scheme(), parts, options);
    }

    private static ServerUrl createUrl(String scheme, ServerUrlParts parts, Map<String, String> options) {
        String user = mergeComponent("user", parts.user(), options.remove("user"));
        String password = mergeComponent("password", parts.password(), options.remove("password"));
        return new ServerUrl(scheme, parts.host(), parts.port(), user, password, parts.database(), options);
    }

    private static String mergeComponent(String name, String beforeQuery, @Nullable String inQuery) {
        if (inQuery != null && !beforeQuery.isEmpty() && !inQuery.equals(beforeQuery)) {
            throw new InvalidInputException(
                    "a server's URL has one %s before its options and another in them".formatted(name));
        }
        return inQuery == null ? beforeQuery : inQuery;
    }

    /** Masks the credentials of any URL in {@code message}, which may quote user input. */
    public static String redactCredentials(String message) {
        return AFTER_SERVER_SCHEME
                .matcher(message)
                .replaceAll(url -> Matcher.quoteReplacement(maskCredentials(url.group())))
                .replaceAll("(?<=://)(?!(USER)?:PASSWORD@host:)(\\S*=\\S*@\\S*|\\S*(?=@))", Secret.MASK)
                // In libpq's keyword form, a password may have spaces.
                .replaceAll("(?im)^(?=.*\\b(?:host|dbname)\\s*=)(.*?password\\s*=).*", "$1" + Secret.MASK)
                .replaceAll("(?i)(?<=password=)\\S*", Secret.MASK);
    }

    /** Masks everything if the URL has an option, because an '@' may then belong to the option's value. */
    private static String maskCredentials(String afterScheme) {
        return afterScheme.contains("=") ? Secret.MASK : afterScheme.replaceFirst("^.*@", Secret.MASK + "@");
    }

    /** Returns the engine that the scheme or the libpq form of {@code text} implies, without validating the rest. */
    public static Optional<DatabaseEngine> findEngine(String text) {
        if (LibpqKeywords.startsWithKeyword(text.strip())) {
            return Optional.of(DatabaseEngine.POSTGRESQL);
        }
        return switch (text.strip().replaceFirst("^jdbc:", "").replaceFirst("(?s):.*", "")) {
            case "mysql", "mariadb" -> Optional.of(DatabaseEngine.MYSQL);
            case "postgresql", "postgres" -> Optional.of(DatabaseEngine.POSTGRESQL);
            default -> Optional.empty();
        };
    }

    /** Requires the URL of a database. */
    public DatabaseEngine getEngine() {
        return DatabaseEngine.valueOf(scheme.toUpperCase(Locale.ROOT));
    }

    /** Returns a copy with {@code otherHost} and {@code otherPort}. */
    public ServerUrl withAddress(String otherHost, int otherPort) {
        return new ServerUrl(scheme, otherHost, otherPort, user, password, database, options);
    }

    public ServerUrl withDatabase(String otherDatabase) {
        return new ServerUrl(scheme, host, port, user, password, otherDatabase, options);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
