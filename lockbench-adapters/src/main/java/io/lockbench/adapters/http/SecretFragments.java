package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lockbench.domain.Secret;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The short byte strings that reveal a part of a secret, in plain or Base64 form. Matching ignores case. */
final class SecretFragments {
    static final int MIN_LENGTH = Secret.MIN_MASKED_LENGTH;
    /** Any substring of a secret with this many bytes is a fragment. */
    static final int MAX_LENGTH = 6;

    private static final Pattern SCHEME = Pattern.compile("(?i)^(https?://|(basic|bearer) +)");
    /** Between the components of a URL, a cookie header or credentials. Each component may be echoed alone. */
    private static final Pattern DELIMITERS = Pattern.compile("[\\s;,=:/?&@#\"]+");

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]{6,}");

    private final Set<String> fragments = new HashSet<>();

    SecretFragments(Collection<String> secrets) {
        secrets.stream()
                .map(secret -> Escaping.toByteString(SCHEME.matcher(secret).replaceFirst("")))
                .flatMap(secret -> Stream.concat(Stream.of(secret), decodeCredentials(decodeUrl(secret))))
                .flatMap(secret -> Stream.concat(Stream.of(secret), splitIntoComponents(secret)))
                .flatMap(secret -> Stream.of(secret, decodeUrl(secret)))
                .filter(secret -> secret.length() >= MIN_LENGTH)
                .distinct()
                .forEach(this::addSecret);
    }

    boolean isEmpty() {
        return fragments.isEmpty();
    }

    /** Returns the length of the longest fragment at {@code index} of a lower-case byte string, or 0. */
    int findLengthAt(String text, int index) {
        for (int length = Math.min(MAX_LENGTH, text.length() - index); length >= MIN_LENGTH; length--) {
            if (fragments.contains(text.substring(index, index + length))) {
                return length;
            }
        }
        return 0;
    }

    /** Includes the text after the first colon, because a password may contain delimiters. */
    private static Stream<String> splitIntoComponents(String secret) {
        return Stream.concat(DELIMITERS.splitAsStream(secret), Stream.of(secret.split(":", 2)));
    }

    private static String decodeUrl(String secret) {
        return Escaping.URL
                .getPattern()
                .matcher(secret)
                .replaceAll(match -> Matcher.quoteReplacement(Escaping.URL.decodeSequence(match.group())));
    }

    /** Returns each {@code user:password} that the secret holds in Base64, as in Basic authentication. */
    private static Stream<String> decodeCredentials(String secret) {
        return BASE64.matcher(secret)
                .results()
                .map(match -> match.group())
                .filter(encoded -> encoded.length() % 4 != 1)
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), ISO_8859_1))
                .filter(decoded -> decoded.contains(":"));
    }

    private void addSecret(String secret) {
        addSubstrings(secret);
        // Form encoding.
        addSubstrings(secret.replace(' ', '+'));
        for (int offset = 0; offset < 3; offset++) {
            byte[] bytes = ("\0".repeat(offset) + secret).getBytes(ISO_8859_1);
            // The characters at both ends also depend on the neighbouring bytes.
            String encoded = Base64.getEncoder()
                    .encodeToString(bytes)
                    .substring(Math.ceilDiv(offset * 4, 3), bytes.length * 4 / 3);
            addSubstrings(encoded);
            addSubstrings(encoded.replace('+', '-').replace('/', '_'));
        }
    }

    private void addSubstrings(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        int length = Math.min(MAX_LENGTH, lowerCase.length());
        for (int start = 0; start + length <= lowerCase.length(); start++) {
            fragments.add(lowerCase.substring(start, start + length));
        }
    }
}
