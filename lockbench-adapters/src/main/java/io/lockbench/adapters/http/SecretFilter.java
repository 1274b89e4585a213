package io.lockbench.adapters.http;

import io.lockbench.domain.Secret;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A Bloom filter of the secrets that all users and orders of a run have held, so that memory does not grow with the storm.
 * A false positive masks text that is no secret: about 1 substring in 50,000 after 2,000,000 secrets. Thread-safe.
 */
public final class SecretFilter {
    private static final int BIT_COUNT = 1 << 26;
    private static final int HASH_COUNT = 6;

    /** An odd constant with mixed bits: 2^64 divided by the golden ratio. */
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final BitSet secretLengths = new BitSet();
    private BitSet bits = new BitSet(0);

    synchronized void addSecret(String secret) {
        int length = secret.length();
        if (length < Secret.MIN_MASKED_LENGTH) {
            return;
        }
        if (secretLengths.isEmpty()) {
            bits = new BitSet(BIT_COUNT);
        }
        secretLengths.set(length);
        long hash = 0;
        for (int index = 0; index < length; index++) {
            hash = extendHash(hash, secret.charAt(index));
        }
        for (int hashIndex = 0; hashIndex < HASH_COUNT; hashIndex++) {
            bits.set(computeBitIndex(hash, hashIndex));
        }
    }

    /** Returns the secrets that start in the part of {@code text} that can be shown, except those within an earlier one. */
    synchronized List<String> findSecrets(String text) {
        List<String> secrets = new ArrayList<>();
        int coveredLength = 0;
        for (int start = 0; start < Math.min(text.length(), Redactor.MAX_INPUT_BYTES); start++) {
            int length = findLongestLength(text, start);
            if (length > 0 && start + length > coveredLength) {
                coveredLength = start + length;
                secrets.add(text.substring(start, coveredLength));
            }
        }
        return secrets;
    }

    /** Returns the length of the longest secret at {@code start}, or 0. */
    private int findLongestLength(String text, int start) {
        int maxLength = Math.min(text.length() - start, secretLengths.length() - 1);
        int longestLength = 0;
        long hash = 0;
        for (int length = 1; length <= maxLength; length++) {
            hash = extendHash(hash, text.charAt(start + length - 1));
            if (secretLengths.get(length) && containsHash(hash)) {
                longestLength = length;
            }
        }
        return longestLength;
    }

    private boolean containsHash(long hash) {
        for (int hashIndex = 0; hashIndex < HASH_COUNT; hashIndex++) {
            if (!bits.get(computeBitIndex(hash, hashIndex))) {
                return false;
            }
        }
        return true;
    }

    private static long extendHash(long hash, char character) {
        return Long.rotateLeft((hash ^ character) * MULTIPLIER, 29);
    }

    /** Derives each index from the two halves of {@code hash} (Kirsch and Mitzenmacher, 2006). */
    private static int computeBitIndex(long hash, int hashIndex) {
        return ((int) hash + hashIndex * (int) (hash >>> 32)) & (BIT_COUNT - 1);
    }
}
