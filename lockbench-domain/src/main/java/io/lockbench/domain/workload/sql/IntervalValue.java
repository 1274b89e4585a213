package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A PostgreSQL interval in the default output style, such as {@code 1 mon -2 days +03:04:05.6}. */
public record IntervalValue(String text) {
    private static final Pattern FIELD = Pattern.compile("\\G\\s*(?<sign>[+-])?(?:"
            + "(?<hours>\\d+):(?<minutes>\\d\\d?)(?::(?<seconds>\\d\\d?(?:\\.\\d+)?))?"
            + "|(?<count>\\d+(?:\\.\\d+)?) *(?<unit>year|mon|week|day|hour|min|sec)(?:th|ute|ond)?s?"
            + "|(?<infinity>infinity))");

    /** As in PostgreSQL's comparisons, a year is 12 months, a month is 30 days, and a day is 24 hours. */
    private static final Map<String, Integer> SECONDS_BY_UNIT = Map.of(
            "year", 31_104_000, "mon", 2_592_000, "week", 604_800, "day", 86_400, "hour", 3_600, "min", 60, "sec", 1);

    /** Exceeds every finite interval. */
    private static final BigDecimal INFINITE_SECONDS = BigDecimal.valueOf(Long.MAX_VALUE);

    /** Returns empty unless the texts are equal or both are in a supported format. */
    OptionalInt compareWith(IntervalValue other) {
        if (text.equals(other.text)) {
            return OptionalInt.of(0);
        }
        Optional<BigDecimal> left = parseSeconds();
        Optional<BigDecimal> right = other.parseSeconds();
        return left.isPresent() && right.isPresent()
                ? OptionalInt.of(left.get().compareTo(right.get()))
                : OptionalInt.empty();
    }

    private Optional<BigDecimal> parseSeconds() {
        String normalized = text.strip().toLowerCase(Locale.ROOT);
        Matcher field = FIELD.matcher(normalized);
        BigDecimal total = BigDecimal.ZERO;
        while (field.find()) {
            total = "-".equals(field.group("sign")) ? total.subtract(toSeconds(field)) : total.add(toSeconds(field));
            if (field.end() == normalized.length()) {
                return Optional.of(total);
            }
        }
        return Optional.empty();
    }

    private static BigDecimal toSeconds(Matcher field) {
        if (field.group("infinity") != null) {
            return INFINITE_SECONDS;
        }
        if (field.group("unit") != null) {
            return convertToSeconds(field.group("count"), field.group("unit"));
        }
        return convertToSeconds(field.group("hours"), "hour")
                .add(convertToSeconds(field.group("minutes"), "min"))
                .add(convertToSeconds(requireNonNullElse(field.group("seconds"), "0"), "sec"));
    }

    private static BigDecimal convertToSeconds(String count, String unit) {
        return new BigDecimal(count).multiply(BigDecimal.valueOf(requireNonNull(SECONDS_BY_UNIT.get(unit))));
    }

    @Override
    public String toString() {
        return text;
    }
}
