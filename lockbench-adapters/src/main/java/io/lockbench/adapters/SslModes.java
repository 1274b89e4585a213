package io.lockbench.adapters;

import com.mysql.cj.conf.PropertyDefinitions.SslMode;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Normalizes the TLS options of a MySQL URL to Connector/J's {@code sslMode}. */
final class SslModes {
    private static final Map<String, String> MARIADB_MODES = Map.of(
            "disable", "DISABLED",
            "false", "DISABLED",
            "0", "DISABLED",
            "trust", "REQUIRED",
            "verify-full", "VERIFY_IDENTITY",
            "true", "VERIFY_IDENTITY",
            "1", "VERIFY_IDENTITY");

    /** From the weakest to the strongest. */
    private static final List<SslMode> MODES_BY_STRENGTH =
            List.of(SslMode.DISABLED, SslMode.PREFERRED, SslMode.REQUIRED, SslMode.VERIFY_CA, SslMode.VERIFY_IDENTITY);

    private SslModes() {}

    static String translateMariaDbMode(String value) {
        return Names.findName(value, MARIADB_MODES.keySet())
                .map(MARIADB_MODES::get)
                .orElse(value);
    }

    /** Replaces useSSL, requireSSL and verifyServerCertificate, which the driver ignores if sslMode conflicts. */
    static void mergeLegacyOptions(Map<String, String> options, boolean mariaDbScheme) {
        String useSsl = options.remove("useSSL");
        boolean required = isTrue(options.remove("requireSSL"));
        boolean verified = isTrue(options.remove("verifyServerCertificate"));
        String explicit = options.get("sslMode");
        if (useSsl == null && !required && !verified) {
            return;
        }
        boolean disabled = useSsl != null && !isTrue(useSsl);
        SslMode minimum;
        if (mariaDbScheme && isTrue(useSsl) && explicit == null) {
            // In MariaDB's driver, useSsl=true verifies the certificate and the host name.
            minimum = SslMode.VERIFY_IDENTITY;
        } else if (verified) {
            minimum = SslMode.VERIFY_CA;
        } else if (required) {
            minimum = SslMode.REQUIRED;
        } else {
            minimum = disabled ? SslMode.DISABLED : SslMode.PREFERRED;
        }
        SslMode mode = explicit == null ? minimum : SslMode.valueOf(explicit);
        if (MODES_BY_STRENGTH.indexOf(mode) < MODES_BY_STRENGTH.indexOf(minimum)
                || (disabled && mode != SslMode.DISABLED)) {
            throw new InvalidInputException(
                    "the MySQL URL's sslMode, useSSL, requireSSL and verifyServerCertificate conflict. Keep only sslMode.");
        }
        options.put("sslMode", mode.name());
    }

    private static boolean isTrue(@Nullable String value) {
        return "true".equalsIgnoreCase(value) || "yes".equalsIgnoreCase(value);
    }
}
