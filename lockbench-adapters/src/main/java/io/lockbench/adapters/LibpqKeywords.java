package io.lockbench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts libpq's {@code host=… dbname=…} form to a URL, so that both forms have the same validation. */
final class LibpqKeywords {
    private static final Pattern SETTING = Pattern.compile(
            "\\G(?<name>\\w+)\\s*=\\s*(?:'(?<quoted>(?:\\\\.|[^'\\\\])*+)'|(?<plain>(?!')(?:\\\\.|[^\\s\\\\])*+))(?:\\s+|$)");
    private static final String HELP =
            "a PostgreSQL connection string must look like host=HOST port=5432 dbname=NAME user=USER, with one TCP host and single quotes around a value that has spaces";

    private LibpqKeywords() {}

    static boolean startsWithKeyword(String text) {
        return text.matches("(?s)\\w+\\s*=.*");
    }

    /** Returns {@code text} unchanged if it does not start with a keyword. */
    static String convertToUrl(String text) {
        if (!startsWithKeyword(text)) {
            return text;
        }
        Map<String, String> address = new HashMap<>();
        StringJoiner query = new StringJoiner("&");
        Matcher setting = SETTING.matcher(text);
        int endIndex = 0;
        while (setting.find()) {
            endIndex = setting.end();
            String name = setting.group("name");
            String value = requireNonNullElse(setting.group("quoted"), setting.group("plain"))
                    .replaceAll("\\\\(.)", "$1");
            if (!List.of("host", "port").contains(name) || address.putIfAbsent(name, value) != null) {
                query.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20"));
            }
        }
        String host = address.getOrDefault("host", "");
        String port = address.getOrDefault("port", "5432");
        if (endIndex < text.length() || !host.matches("[\\w.:-]+") || !port.matches("\\d+")) {
            throw new InvalidInputException(HELP);
        }
        return "postgresql://%s:%s?%s".formatted(host.contains(":") ? "[" + host + "]" : host, port, query);
    }
}
