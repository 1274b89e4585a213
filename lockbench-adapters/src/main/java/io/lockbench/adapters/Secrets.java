package io.lockbench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.HexFormat;
import org.postgresql.util.PasswordUtil;

/** Passwords and tokens for the servers that LockBench starts. */
public final class Secrets {
    private Secrets() {}

    public static String generateSecret() {
        byte[] bytes = new byte[16];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Returns the SCRAM verifier of {@code secret}. A random 128-bit value needs no key stretching, which would slow down every login. */
    public static String hashForPostgreSql(String secret) {
        return PasswordUtil.encodeScramSha256(
                secret.toCharArray(), /* iterations= */ 1, generateSecret().getBytes(UTF_8));
    }
}
