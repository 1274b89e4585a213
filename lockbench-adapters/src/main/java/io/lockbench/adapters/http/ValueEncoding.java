package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.workload.service.Template;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import tools.jackson.core.io.JsonStringEncoder;

/** How a value is written at one position of a request, so that the service reads it as one value. */
enum ValueEncoding {
    NONE,
    URL,
    /** Inside a JSON string. */
    JSON_STRING,
    /** Outside a JSON string: text becomes a JSON string, and any other value keeps its type. */
    JSON_VALUE,
    HEADER;

    private static final Pattern UNSAFE_CHARACTERS = Pattern.compile("[^!-~]+");

    /** Throws {@link UnsendableValueException} for a value that this position cannot hold. */
    void appendValue(Object value, StringBuilder output) {
        if (value instanceof Long number) {
            output.append(number.longValue());
            return;
        }
        String text = value.toString();
        switch (this) {
            case NONE -> output.append(text);
            case URL -> output.append(encodeUrl(text));
            case JSON_STRING -> JsonStringEncoder.getInstance().quoteAsString(text, output);
            case JSON_VALUE -> {
                if (value instanceof String) {
                    JsonStringEncoder.getInstance().quoteAsString(text, output.append('"'));
                    output.append('"');
                } else {
                    output.append(text);
                }
            }
            case HEADER -> {
                if (Template.hasControlCharacter(text)) {
                    throw new UnsendableValueException(
                            "a value in a header has a line break or another control character");
                }
                output.append(Escaping.toByteString(text));
            }
        }
    }

    static String encodeUrl(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Percent-encodes characters other than visible ASCII, such as spaces and accented letters in a user's path. */
    static String encodeUnsafeCharacters(String path) {
        return UNSAFE_CHARACTERS.matcher(path).replaceAll(match -> encodeUrl(match.group()));
    }
}
