package io.lockbench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The decoded components of a server's URL. No error quotes the URL. {@link java.net.URI} is unsuitable: it rejects
 * characters that passwords often contain, and repeats its input in errors.
 */
record ServerUrlParts(
        String scheme, String user, String password, String host, int port, String database, List<Option> query) {

    /** @param value null if the option has no '=' */
    record Option(String name, @Nullable String value) {}

    private static final String SCHEME = "(?:jdbc:)?(?<scheme>[a-z]+)://";
    private static final String ADDRESS = "(?<host>[\\w.-]+|\\[[0-9a-fA-F:]+])(?::(?<port>\\d{1,5}))?"
            + "(?:/(?<database>[^?/@]*))?(?:\\?(?<query>.*))?";

    /** The last '@' ends the password. */
    private static final Pattern PASSWORD_BEFORE_HOST =
            Pattern.compile(SCHEME + "(?:(?<user>[^:/?]*)(?::(?<password>.*))?@)?" + ADDRESS);

    /** The first '?' starts the query. The password group is always empty. */
    private static final Pattern NO_PASSWORD_BEFORE_HOST =
            Pattern.compile(SCHEME + "(?:(?<user>[^:/?]*)@)?(?<password>)" + ADDRESS);

    /** An '@' that may be in an option's value, also if the option follows the wrong separator. */
    private static final Pattern AT_SIGN_IN_OPTION = Pattern.compile("(?i)(\\?[^=]*|password)=.*@");

    private static final Pattern PASSWORD_OPTION = Pattern.compile("(?i)password=");

    static ServerUrlParts parse(String text, List<String> schemes, int defaultPort, String help) {
        Matcher url = matchUrl(text.strip(), help);
        if (!schemes.contains(url.group("scheme"))) {
            throw new InvalidInputException(help);
        }
        int port = url.group("port") == null ? defaultPort : Integer.parseInt(url.group("port"));
        if (port < 1 || port > 65_535) {
            throw new InvalidInputException(help + ", with a port from 1 to 65535");
        }
        List<Option> query = Pattern.compile("&")
                .splitAsStream(requireNonNullElse(url.group("query"), ""))
                .filter(option -> !option.isEmpty())
                .map(option -> option.split("=", 2))
                .map(pair -> new Option(pair[0], pair.length == 2 ? decodeComponent(pair[1]) : null))
                .toList();
        String database = decodeComponent(url.group("database"));
        // Servers quote the database, the user and other values in their errors.
        if (containsPasswordOption(database)
                || query.stream()
                        .anyMatch(option ->
                                !option.name().equals("password") && containsPasswordOption(option.value()))) {
            throw new InvalidInputException(
                    "a server's URL must have '?' before its first option and '&' before each other one");
        }
        return new ServerUrlParts(
                url.group("scheme"),
                decodeComponent(url.group("user")),
                decodeComponent(url.group("password")),
                url.group("host"),
                port,
                database,
                query);
    }

    private static Matcher matchUrl(String text, String help) {
        if (!AT_SIGN_IN_OPTION.matcher(text).find()) {
            Matcher url = PASSWORD_BEFORE_HOST.matcher(text);
            if (!url.matches()) {
                throw new InvalidInputException(help);
            }
            return url;
        }
        Matcher url = NO_PASSWORD_BEFORE_HOST.matcher(text);
        // In "a:1?b=c@d", "a:1" may be a host and port, or a user and the start of a password.
        if (!url.matches()
                || url.group("query") == null
                || (url.group("port") != null && !containsPasswordOption(url.group("query")))) {
            throw new InvalidInputException(
                    "a server's URL is ambiguous: an '@' may end the password or belong to an option."
                            + " In passwords and option values, write '@' as %40, '?' as %3F and '=' as %3D.");
        }
        return url;
    }

    private static boolean containsPasswordOption(@Nullable String text) {
        return text != null && PASSWORD_OPTION.matcher(text).find();
    }

    private static String decodeComponent(@Nullable String part) {
        try {
            return part == null ? "" : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("a % in a server's URL must be written %25");
        }
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
