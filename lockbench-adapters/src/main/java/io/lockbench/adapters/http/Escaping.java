package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** The escape syntaxes in which a service may echo a secret. They operate on byte strings: one char for each UTF-8 byte. */
enum Escaping {
    URL("%\\p{XDigit}{2}"),
    JSON("\\\\(?:u[dD][89abAB]\\p{XDigit}{2}\\\\u\\p{XDigit}{4}|u\\p{XDigit}{4}|x\\p{XDigit}{2}|[\"'\\\\/bfnrt])"),
    HTML("&(?:#[xX]\\p{XDigit}{1,6}|#\\d{1,7}|[a-z]{2,6});"),
    /** Line breaks in wrapped Base64, and the zero bytes of UTF-16. */
    CONTROL_CHARACTERS("\\p{Cntrl}+");

    private static final Map<String, String> HTML_ENTITIES = Map.ofEntries(
            entry("&amp;", "&"),
            entry("&lt;", "<"),
            entry("&gt;", ">"),
            entry("&quot;", "\""),
            entry("&apos;", "'"),
            entry("&sol;", "/"),
            entry("&bsol;", "\\"),
            entry("&plus;", "+"),
            entry("&equals;", "="),
            entry("&colon;", ":"),
            entry("&semi;", ";"),
            entry("&comma;", ","),
            entry("&period;", "."),
            entry("&lowbar;", "_"),
            entry("&commat;", "@"),
            entry("&excl;", "!"),
            entry("&quest;", "?"),
            entry("&num;", "#"),
            entry("&dollar;", "$"),
            entry("&percnt;", "%"),
            entry("&ast;", "*"));

    private final Pattern pattern;

    Escaping(String regex) {
        this.pattern = Pattern.compile(regex);
    }

    static String toByteString(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** Returns the bytes that {@code sequence}, a match of {@link #getPattern}, encodes. */
    String decodeSequence(String sequence) {
        return switch (this) {
            case URL -> Character.toString(HexFormat.fromHexDigits(sequence, 1, 3));
            case JSON -> decodeJsonSequence(sequence);
            case HTML -> decodeHtmlSequence(sequence);
            case CONTROL_CHARACTERS -> "";
        };
    }

    Pattern getPattern() {
        return pattern;
    }

    private static String decodeJsonSequence(String sequence) {
        return switch (sequence.charAt(1)) {
            case 'u' -> {
                StringBuilder codeUnits = new StringBuilder();
                for (int start = 0; start < sequence.length(); start += 6) {
                    codeUnits.append((char) HexFormat.fromHexDigits(sequence, start + 2, start + 6));
                }
                yield toByteString(codeUnits.toString());
            }
            case 'x' -> Character.toString(HexFormat.fromHexDigits(sequence, 2, 4));
            case '/' -> "/";
            default -> sequence.translateEscapes();
        };
    }

    private static String decodeHtmlSequence(String sequence) {
        if (sequence.charAt(1) != '#') {
            return HTML_ENTITIES.getOrDefault(sequence, sequence);
        }
        boolean hexadecimal = !Character.isDigit(sequence.charAt(2));
        int codePoint = Integer.parseInt(sequence, hexadecimal ? 3 : 2, sequence.length() - 1, hexadecimal ? 16 : 10);
        return Character.isValidCodePoint(codePoint) ? toByteString(Character.toString(codePoint)) : sequence;
    }
}
