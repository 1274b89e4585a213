package io.lockbench.domain.workload.order;

import io.lockbench.domain.InvalidInputException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Identifies a shop's tables and keys. The format is validated, so the value is safe in SQL and key patterns. */
public record ShopId(String value) {
    private static final Pattern ID_PATTERN = Pattern.compile("[0-9a-f]{16}");
    private static final SecureRandom RANDOM = new SecureRandom();

    public ShopId {
        if (!isValid(value)) {
            throw new InvalidInputException("a shop's id is 16 hexadecimal digits");
        }
    }

    public static boolean isValid(String value) {
        return ID_PATTERN.matcher(value).matches();
    }

    /**
     * Generates an id whose first 8 digits are the creation time, which distinguishes the orphaned data of a killed run
     * from the data of an active run.
     */
    public static ShopId generateId() {
        return new ShopId(HexFormat.of().toHexDigits((int) Instant.now().getEpochSecond())
                + HexFormat.of().toHexDigits(RANDOM.nextInt()));
    }

    public Instant getCreationTime() {
        return Instant.ofEpochSecond(HexFormat.fromHexDigitsToLong(value, 0, 8));
    }

    @Override
    public String toString() {
        return value;
    }
}
