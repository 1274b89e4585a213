package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Secret;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text with placeholders: a variable such as {@code ${order}}, or {@code ${env:NAME}}. */
public final class Template {
    public static final String ENV_PREFIX = "env:";
    static final List<String> ORDER_PLACEHOLDERS = List.of("order", "product", "quantity");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]{0,256}+)}");

    private Template() {}

    public static List<String> findPlaceholders(@Nullable String text) {
        return PLACEHOLDER
                .matcher(requireNonNullElse(text, ""))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Returns the name in each placeholder of the values of {@code headers}. */
    static List<String> findHeaderPlaceholders(Map<String, Secret> headers) {
        return headers.values().stream()
                .flatMap(value -> findPlaceholders(value.text()).stream())
                .toList();
    }

    /** Returns whether the placeholder {@code name} has the form {@code env:NAME}. */
    static boolean isEnvironmentPlaceholder(String name) {
        return name.matches(ENV_PREFIX + "\\w+");
    }

    /** Replaces each placeholder with the value that {@code resolver} returns for its name. */
    public static String resolvePlaceholders(String text, UnaryOperator<String> resolver) {
        return PLACEHOLDER.matcher(text).replaceAll(match -> Matcher.quoteReplacement(resolver.apply(match.group(1))));
    }

    /** Returns the literal segments of {@code text}: one more than it has placeholders. */
    public static List<String> splitLiterals(String text) {
        return List.of(PLACEHOLDER.split(text, -1));
    }

    /** Returns whether {@code text} has a character that is invalid in a header. */
    public static boolean hasControlCharacter(String text) {
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if ((character < ' ' && character != '\t') || character == 0x7f) {
                return true;
            }
        }
        return false;
    }

    static void checkPath(@Nullable String path) {
        InvalidSettingException.rejectIf(
                path != null && !path.startsWith("/"),
                "path",
                "must start with /, because it is appended to service.url");
    }

    static void checkHeaderNames(Map<String, Secret> headers) {
        headers.keySet()
                .forEach(name -> InvalidSettingException.rejectIf(
                        !name.matches("[\\w.-]+"),
                        "headers",
                        "has '%s', which is not a valid header name".formatted(name)));
    }

    static void checkPointer(@Nullable String json) {
        InvalidSettingException.rejectIf(
                json != null && !json.isEmpty() && !json.startsWith("/"),
                "json",
                "must be a JSON Pointer, such as /remaining or /items/0/stock");
    }
}
