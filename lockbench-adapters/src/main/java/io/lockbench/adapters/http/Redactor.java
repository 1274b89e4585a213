package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.Secret;
import io.vertx.core.Future;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Converts text from a user's service to a short line that is safe to print and store. It searches the text for
 * {@link SecretFragments}, both unmodified and after decoding each combination of {@link Escaping}s.
 */
final class Redactor {
    /** The maximum number of input bytes examined, which bounds the cost. */
    static final int MAX_INPUT_BYTES = BodyBuffer.PREFIX_BYTES;

    static final int MAX_OUTPUT_LENGTH = 200;
    /** A fragment that crosses the input limit cannot be recognised, so the bytes just before it are never shown. */
    private static final int MAX_DISPLAYED_BYTES = MAX_INPUT_BYTES - 512;
    /** For example a URL in a JSON document that a gateway quotes in another. */
    private static final int MAX_ESCAPE_DEPTH = 3;

    private static final Pattern WHITESPACE = Pattern.compile("[\\p{Cc}\\p{Cf}\\s]+");

    private final SecretFragments fragments;

    Redactor(Collection<String> secrets) {
        this.fragments = new SecretFragments(secrets);
    }

    String redactSecrets(String text) {
        return redactSecrets(
                text.substring(0, Math.min(text.length(), MAX_INPUT_BYTES)).getBytes(UTF_8));
    }

    /** Masks secrets, then collapses white space, and only then truncates to {@link #MAX_OUTPUT_LENGTH}. */
    String redactSecrets(byte[] utf8) {
        String line = WHITESPACE.matcher(maskSecrets(utf8)).replaceAll(" ").strip();
        int shownCount = Math.min(line.codePointCount(0, line.length()), MAX_OUTPUT_LENGTH);
        return line.substring(0, line.offsetByCodePoints(0, shownCount));
    }

    /** Replaces a request's failure with one that has a redacted message and no cause. An {@link Error} is kept. */
    <T> Future<T> redactFailure(Throwable failure) {
        return failure instanceof Error
                ? Future.failedFuture(failure)
                : Future.failedFuture(redactSecrets(ConnectionGroup.describeError(failure)));
    }

    /** Masks secrets, and truncates only what is too long to examine. */
    String maskSecrets(String text) {
        return maskSecrets(
                text.substring(0, Math.min(text.length(), MAX_INPUT_BYTES)).getBytes(UTF_8));
    }

    private String maskSecrets(byte[] utf8) {
        int length = Math.min(utf8.length, MAX_INPUT_BYTES);
        BitSet secretBytes = new BitSet(length);
        if (!fragments.isEmpty()) {
            markSecrets(
                    new String(utf8, 0, length, ISO_8859_1),
                    IntStream.rangeClosed(0, length).toArray(),
                    MAX_ESCAPE_DEPTH,
                    secretBytes);
        }
        ByteArrayOutputStream masked = new ByteArrayOutputStream();
        for (int index = 0; index < Math.min(length, MAX_DISPLAYED_BYTES); index++) {
            if (!secretBytes.get(index)) {
                masked.write(utf8[index]);
            } else if (index == 0 || !secretBytes.get(index - 1)) {
                masked.writeBytes(Secret.MASK.getBytes(UTF_8));
            }
        }
        return masked.toString(UTF_8);
    }

    /** {@code inputOffsets} maps each index of the byte string {@code text}, and its end, to an offset in the input. */
    private void markSecrets(String text, int[] inputOffsets, int remainingDepth, BitSet secretBytes) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        for (int index = 0; index < text.length(); index++) {
            secretBytes.set(inputOffsets[index], inputOffsets[index + fragments.findLengthAt(lowerCase, index)]);
        }
        if (remainingDepth > 0) {
            for (Escaping escaping : Escaping.values()) {
                markEscapedSecrets(escaping, text, inputOffsets, remainingDepth - 1, secretBytes);
            }
        }
    }

    private void markEscapedSecrets(
            Escaping escaping, String text, int[] inputOffsets, int remainingDepth, BitSet secretBytes) {
        StringBuilder decoded = new StringBuilder();
        // Decoding never makes a text longer.
        int[] decodedOffsets = new int[inputOffsets.length];
        int copiedLength = 0;
        for (Matcher sequence = escaping.getPattern().matcher(text); sequence.find(); copiedLength = sequence.end()) {
            System.arraycopy(
                    inputOffsets, copiedLength, decodedOffsets, decoded.length(), sequence.start() - copiedLength);
            int start = decoded.append(text, copiedLength, sequence.start()).length();
            decoded.append(escaping.decodeSequence(sequence.group()));
            Arrays.fill(decodedOffsets, start, decoded.length(), inputOffsets[sequence.start()]);
        }
        System.arraycopy(
                inputOffsets, copiedLength, decodedOffsets, decoded.length(), text.length() - copiedLength + 1);
        if (decoded.append(text, copiedLength, text.length()).length() < text.length()) {
            markSecrets(decoded.toString(), decodedOffsets, remainingDepth, secretBytes);
        }
    }
}
