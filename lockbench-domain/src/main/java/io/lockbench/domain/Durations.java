package io.lockbench.domain;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats durations such as {@code 10ms}, {@code 0.5 s} and {@code 2m}. */
public final class Durations {
    public static final Duration MILLISECOND = Duration.ofMillis(1);
    public static final Duration MINUTE = Duration.ofMinutes(1);
    public static final Duration HOUR = Duration.ofHours(1);

    private static final Pattern DURATION_PATTERN =
            Pattern.compile("(-?(?:\\d{1,12}(?:\\.\\d{1,9})?|\\.\\d{1,9}))\\h*(\\p{L}*)");

    private Durations() {}

    public static Duration parse(String text) {
        Matcher matcher = DURATION_PATTERN.matcher(text.strip().replace("_", ""));
        if (!matcher.matches()) {
            throw new InvalidInputException("must be a duration such as 10ms or 1.5s, but is '%s'".formatted(text));
        }
        BigDecimal amount = new BigDecimal(matcher.group(1));
        if (amount.signum() == 0 && matcher.group(2).isEmpty()) {
            return Duration.ZERO;
        }
        BigDecimal nanos = amount.multiply(BigDecimal.valueOf(getNanosPerUnit(matcher.group(2), text)));
        if (nanos.toBigInteger().bitLength() >= Long.SIZE) {
            throw new InvalidInputException("is too long: '%s'".formatted(text));
        }
        return Duration.ofNanos(nanos.longValue());
    }

    private static long getNanosPerUnit(String unit, String text) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "us", "µs", "μs" -> 1_000L;
            case "ms" -> 1_000_000L;
            case "s", "sec", "second", "seconds" -> 1_000_000_000L;
            case "m", "min", "minute", "minutes" -> MINUTE.toNanos();
            case "h" -> HOUR.toNanos();
            case "" -> throw new InvalidInputException("needs a unit: write %sms or %ss".formatted(text, text));
            default ->
                throw new InvalidInputException("has the unknown unit '%s': use us, ms, s, m or h".formatted(unit));
        };
    }

    public static String format(Duration duration) {
        long nanos = duration.toNanos();
        boolean wholeSeconds = nanos % 1_000_000_000 == 0;
        return BigDecimal.valueOf(nanos, wholeSeconds ? 9 : 6)
                        .stripTrailingZeros()
                        .toPlainString()
                + (wholeSeconds ? "s" : "ms");
    }

    public static double toSeconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
