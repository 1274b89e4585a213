package io.lockbench.adapters.scenario;

import java.util.regex.Pattern;

/** Rejects text under {@code service}, or in its operations, that would be sent or matched as something other than what its author meant. */
final class ServiceTextChecks {
    private static final Pattern LEADING_CURLY_QUOTE = Pattern.compile(Typography.CURLY_QUOTE);

    /** Any curly quote but U+2019, which is also an apostrophe. */
    private static final Pattern CURLY_QUOTATION_MARK =
            Pattern.compile("[" + Typography.CURLY_QUOTE + "&&[^\\x{2019}]]");

    /** A comment that reads as the rest of a value: {@code #12}, {@code #a/b}, {@code #a&b=1} or {@code #${order}}. */
    private static final Pattern CONTINUATION = Pattern.compile("#(?:\\d|[^\\s/&$]*+[/&$])");

    private static final Pattern SQL_KEY =
            Pattern.compile("service\\.(checks|(stock|reset|reset-steps|state\\.[^.]+)\\.sql)");

    private ServiceTextChecks() {}

    static void checkLayer(SettingsLayer layer) {
        if (WorkloadRules.detectKind(layer) != WorkloadRules.Kind.SERVICE) {
            return;
        }
        layer.values().forEach((key, node) -> {
            // A map is stored as a whole, and again as one map per entry.
            if ((key.startsWith("service.") || key.startsWith("operations."))
                    && !SettingKeys.SETTINGS.maps().contains(key)) {
                checkNode(SettingKeys.SETTINGS.findEnclosingMap(key).orElse(key), node);
            }
        });
    }

    private static void checkNode(String key, Node node) {
        if (SQL_KEY.matcher(key).matches()) {
            return;
        }
        if (node instanceof Node.Mapping map) {
            map.entries().forEach((name, entry) -> checkNode(key + "." + name, entry));
        } else if (node instanceof Node.Sequence list) {
            list.items().forEach(item -> checkNode(key, item));
        } else {
            checkValue(key, node);
        }
    }

    private static void checkValue(String key, Node node) {
        if (!(node instanceof Node.Scalar scalar) || scalar.value() == null) {
            return;
        }
        String value = scalar.value().strip();
        if (hasConfusableCharacter(key, value, scalar.isPlainScalar())) {
            throw scalar.createError(key + " is not valid");
        }
        String comment = scalar.syntax().comment();
        boolean insideQuotes = !comment.isEmpty()
                && value.chars().filter(character -> character == '"').count() % 2 == 1;
        if (insideQuotes || (isSentAsText(key) && CONTINUATION.matcher(comment).lookingAt())) {
            throw scalar.createError(
                    key
                            + " ends at ' #', which starts a YAML comment. Put quotes around the value, whether or not the # is part of it");
        }
    }

    private static boolean isSentAsText(String key) {
        return key.endsWith(".path") || key.endsWith(".body") || key.contains(".headers.") || key.contains(".form.");
    }

    private static boolean hasConfusableCharacter(String key, String value, boolean plain) {
        if (key.contains(".headers.")) {
            return Typography.describeConfusable(value).isPresent();
        }
        if (key.endsWith(".body") && (value.startsWith("{") || value.startsWith("["))) {
            return Typography.describeConfusable(removeJsonStrings(value)).isPresent();
        }
        if (key.endsWith(".path") && CURLY_QUOTATION_MARK.matcher(value).find()) {
            return true;
        }
        return plain
                && (LEADING_CURLY_QUOTE.matcher(value).lookingAt()
                        || Typography.describeInvisible(value).isPresent());
    }

    /** Keeps a string that is never closed, since a curly quote may be its intended end. */
    private static String removeJsonStrings(String json) {
        StringBuilder unquotedText = new StringBuilder();
        int stringStart = -1;
        boolean escaped = false;
        for (int index = 0; index < json.length(); index++) {
            char character = json.charAt(index);
            if (character == '"' && !escaped) {
                stringStart = stringStart < 0 ? index : -1;
            } else if (stringStart < 0) {
                unquotedText.append(character);
            }
            escaped = character == '\\' && !escaped;
        }
        return unquotedText + (stringStart < 0 ? "" : json.substring(stringStart));
    }
}
