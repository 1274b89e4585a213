package io.lockbench.adapters.starter;

import io.lockbench.domain.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Replaces the credentials in the parts of a request with variable references, and keeps none of their values. It also
 * rewrites each literal dollar sign and brace, which a scenario would read as a placeholder.
 */
final class Credentials {
    private static final String SECRET_FRAGMENT =
            "passw|passphrase|passcode|secret|token|credential|authoriz|authentic|cookie|session|sessid|signature|hmac|csrf|xsrf|jwt|bearer|(?:api|app|auth|access|private)[_-]?key";
    private static final String SECRET_WORD = "(?<![a-z])(?:keys?|o?auth|pass|pwd?|pin|otp|sig|sid|cvv|cvc)(?![a-z])";

    /** Matches in a name in snake case. An idempotency key identifies a request, not a user. */
    private static final Pattern SECRET_NAME =
            Pattern.compile("^(?!.*idempoten).*(?:" + SECRET_FRAGMENT + "|" + SECRET_WORD + ")");

    /** A JWT, an authorization value, a URL with a password, or a secret's name before its value in any syntax. */
    private static final Pattern SECRET_CONTENT = Pattern.compile("eyJ[\\w-]{8}|(?i:bearer[ +]|://[^/@\\s]{1,200}@|(?:"
            + SECRET_FRAGMENT + "|" + SECRET_WORD + ")[\\w\\\\\"' -]{0,20}(?:[:=>\\r\\n]|%3[ad]|%22))");

    private static final Pattern AUTHORIZATION = Pattern.compile("(?is)((?:bearer|basic|token) +)(.+)");
    private static final Pattern FORM_FIELD = Pattern.compile("(?=[^&])(?:([^&=]*+)=)?([^&]*+)");
    private static final Pattern JSON_START = Pattern.compile("\\s*+[{\\[]");
    private static final Pattern JSON_TOKEN = Pattern.compile(
            "(?s)(?:\"(?<string>(?:[^\"\\\\]|\\\\.)*+)\"|[^\\s\"{}\\[\\],:]++)(?<colon>\\s*+:)?|[{}\\[\\]]");
    private static final String PLACEHOLDER_START = "${";
    private static final int MAX_NAME_LENGTH = 40;

    private final Map<String, String> descriptionsByVariable = new LinkedHashMap<>();

    static boolean isJson(String body) {
        return JSON_START.matcher(body).lookingAt();
    }

    /** Returns what to set each created variable to. */
    Map<String, String> getDescriptions() {
        return descriptionsByVariable;
    }

    String createBasicAuthorization() {
        return "Basic "
                + createVariable("basic auth", "the output of: printf %s 'USER:PASSWORD' | base64 | tr -d '\\n'");
    }

    String convertHeader(String name, String value) {
        if (!isSecretName(name) && !hasSecretContent(value) && !value.contains(PLACEHOLDER_START)) {
            return value;
        }
        Matcher authorization = AUTHORIZATION.matcher(value);
        if (!authorization.matches()) {
            return extractValue(name, value, "the value of the header " + name);
        }
        String scheme = authorization.group(1);
        return scheme
                + extractValue(
                        "token",
                        authorization.group(2),
                        "the value of the header %s, after '%s'".formatted(name, scheme));
    }

    String convertPath(String path) {
        return encodeBraces(Pattern.compile("[^/;]+")
                .matcher(path)
                .replaceAll(segment -> Matcher.quoteReplacement(convertSegment(segment.group()))));
    }

    /** A path parameter, as in {@code ;jsessionid=1}, keeps its name, because a variable's = would be encoded. */
    private String convertSegment(String segment) {
        if (!hasSecretContent(segment)) {
            return segment;
        }
        String[] parts = segment.split("=", 2);
        return parts.length == 2 && parts[0].matches("\\w{1,20}") && isSecretName(parts[0])
                ? parts[0] + "=" + extractValue(parts[0], parts[1], "the path parameter " + parts[0])
                : extractValue("path token", segment, "the path segment with a credential");
    }

    /** Converts a query or a form, which {@code kind} names. */
    String convertFields(String fields, String kind) {
        return encodeBraces(FORM_FIELD.matcher(fields).replaceAll(field -> {
            String name = field.group(1);
            String value = field.group(2);
            if (name == null || !name.matches("[\\w.%\\[\\]$-]{0,100}")) {
                return Matcher.quoteReplacement(
                        hasSecretContent(field.group())
                                ? extractValue(kind, field.group(), "the %s text with a credential".formatted(kind))
                                : field.group());
            }
            String decodedName = name.replaceAll("%\\p{XDigit}{2}", "_");
            return Matcher.quoteReplacement(name + "="
                    + (isSecretName(decodedName) || hasSecretContent(value)
                            ? extractValue(
                                    decodedName, value, "the %s field %s, without URL encoding".formatted(kind, name))
                            : value));
        }));
    }

    String convertBody(String body, String contentType) {
        String type = contentType.toLowerCase(Locale.ROOT);
        boolean isForm = type.contains("urlencoded");
        if (VariableReferences.isReference(body) && (isForm || type.contains("json"))) {
            throw new InvalidInputException(
                    "the body of the curl command is a shell variable. Put its value in the command");
        }
        if (isJson(body)) {
            return convertJson(body);
        }
        if (isForm) {
            return convertFields(body, "form");
        }
        return hasSecretContent(body) || body.contains(PLACEHOLDER_START)
                ? extractValue("body", body, "the whole request body")
                : body;
    }

    /** Works on tokens, because the text must keep its format, and documentation often has JSON that is not valid. */
    private String convertJson(String json) {
        StringBuilder converted = new StringBuilder();
        Matcher token = JSON_TOKEN.matcher(json);
        String fieldName = "";
        int depth = 0;
        // The depth of the outermost field whose name makes all the values within it secret.
        int secretDepth = Integer.MAX_VALUE;
        while (token.find()) {
            String text = token.group();
            String string = token.group("string");
            if (text.matches("[{}\\[\\]]")) {
                depth += text.matches("[{\\[]") ? 1 : -1;
                secretDepth = depth < secretDepth ? Integer.MAX_VALUE : secretDepth;
            } else if (token.group("colon") != null) {
                fieldName = StringUtils.left(text.replaceAll("[^\\w.-]", ""), 100);
                if (depth <= secretDepth) {
                    secretDepth = isSecretName(fieldName) ? depth : Integer.MAX_VALUE;
                }
            } else if ((depth >= secretDepth || hasSecretContent(text)) && !text.matches("true|false|null")) {
                String description = "the JSON field " + fieldName;
                text = string == null
                        ? extractValue(fieldName, text, description)
                        : '"' + extractValue(fieldName, string, description + ", without quotes or escapes") + '"';
            }
            token.appendReplacement(converted, Matcher.quoteReplacement(text));
        }
        return token.appendTail(converted).toString().replace(PLACEHOLDER_START, "$\\u007b");
    }

    private static String encodeBraces(String urlText) {
        return urlText.replace("{", "%7B").replace("}", "%7D");
    }

    private static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(toSnakeCase(name)).lookingAt();
    }

    private static boolean hasSecretContent(String text) {
        return SECRET_CONTENT.matcher(text).find();
    }

    private static String toSnakeCase(String name) {
        return StringUtils.strip(name.replaceAll("(?<=[a-z])(?=[A-Z])|[\\W_]+", "_"), "_")
                .toLowerCase(Locale.ROOT);
    }

    private String extractValue(String name, String value, String description) {
        return value.isBlank() || VariableReferences.isReference(value) ? value : createVariable(name, description);
    }

    /** The prefix avoids the shell's own variables, such as {@code PWD}. */
    private String createVariable(String name, String description) {
        String baseName = "SERVICE_"
                + StringUtils.left(toSnakeCase(name), MAX_NAME_LENGTH).toUpperCase(Locale.ROOT);
        String variable = baseName;
        for (int suffix = 2; descriptionsByVariable.putIfAbsent(variable, description) != null; suffix++) {
            variable = baseName + "_" + suffix;
        }
        return VariableReferences.createReference(variable);
    }
}
