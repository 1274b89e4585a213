package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of a date, time or timestamp column, in the server's text format. This prevents time zone
 * conversion, and keeps zero dates and times beyond 24 hours valid.
 */
public record TemporalValue(String text) {
    private static final Pattern FORMAT = Pattern.compile("(?<date>(?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?))?"
            + "[ T]?(?:(?<sign>-)?(?<hour>\\d{1,3}):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?(?:\\.\\d{1,9})?))?"
            + "(?<offset>Z|[+-](?:0\\d|1[0-5])(?::[0-5]\\d){0,2})?)?");
    private static final Map<String, Integer> INFINITY_SIGNS = Map.of("infinity", 1, "-infinity", -1);

    /**
     * Returns empty unless both have a date, or both are times alone. A date alone means its midnight. A value without a UTC
     * offset is in the other's time zone.
     */
    OptionalInt compareWith(TemporalValue other) {
        if (text.equals(other.text)) {
            return OptionalInt.of(0);
        }
        if (INFINITY_SIGNS.containsKey(text) || INFINITY_SIGNS.containsKey(other.text)) {
            return OptionalInt.of(INFINITY_SIGNS.getOrDefault(text, 0) - INFINITY_SIGNS.getOrDefault(other.text, 0));
        }
        Matcher left = FORMAT.matcher(text);
        Matcher right = FORMAT.matcher(other.text);
        if (other.text.isBlank() || text.isBlank() || !left.matches() || !right.matches()) {
            return OptionalInt.empty();
        }
        if ((left.group("date") == null) != (right.group("date") == null)) {
            return OptionalInt.empty();
        }
        return OptionalInt.of(
                left.group("offset") != null && right.group("offset") != null
                        ? toUtcSeconds(left).compareTo(toUtcSeconds(right))
                        : toNumber(left).compareTo(toNumber(right)));
    }

    private static BigDecimal toUtcSeconds(Matcher fields) {
        LocalDateTime time = LocalDateTime.of(parseField(fields, "year"), 1, 1, 0, 0)
                .plusMonths(parseField(fields, "month") - 1L)
                .plusDays(parseField(fields, "day") - 1L)
                .plusHours(parseField(fields, "hour"))
                .plusMinutes(parseField(fields, "minute"));
        return new BigDecimal(requireNonNullElse(fields.group("second"), "0"))
                .add(BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.of(fields.group("offset")))));
    }

    private static int parseField(Matcher fields, String name) {
        return Integer.parseInt(requireNonNullElse(fields.group(name), "0"));
    }

    /** Returns YYYYMMDDhhmmss.fraction. */
    private static BigDecimal toNumber(Matcher fields) {
        BigDecimal number = BigDecimal.ZERO;
        for (String field : new String[] {"year", "month", "day", "hour", "minute", "second"}) {
            number = number.movePointRight(2).add(new BigDecimal(requireNonNullElse(fields.group(field), "0")));
        }
        return fields.group("sign") == null ? number : number.negate();
    }

    @Override
    public String toString() {
        return text;
    }
}
