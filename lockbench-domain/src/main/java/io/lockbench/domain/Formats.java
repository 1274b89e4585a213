package io.lockbench.domain;

import java.util.List;
import java.util.Locale;

/** Locale-independent number formatting for reports. */
public final class Formats {
    private Formats() {}

    public static String formatCount(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Formats {@code count} with the singular or plural of {@code noun}: "1 order", "2 orders". */
    public static String formatCount(long count, String noun) {
        return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String formatExact(double value) {
        return value == (long) value ? formatCount((long) value) : Double.toString(value);
    }

    /** Rounds {@code value} to about three significant digits, the precision that a benchmark supports. */
    public static String formatRounded(double value) {
        double magnitude = Math.abs(value);
        return String.format(
                Locale.ROOT,
                magnitude >= 99.95 ? "%,.0f" : magnitude >= 0.995 || magnitude == 0 ? "%.1f" : "%.2f",
                value);
    }

    public static String formatMillis(double millis) {
        return millis >= 999.5
                ? String.format(Locale.ROOT, millis >= 9995 ? "%.1f s" : "%.2f s", millis / 1000)
                : formatRounded(millis) + " ms";
    }

    /** Formats {@code share} as a percentage. A value strictly between 0 and 1 is never rounded to 0% or 100%. */
    public static String formatPercent(double share) {
        if (share == 0 || share == 1) {
            return (int) (share * 100) + "%";
        }
        return share < 0.001 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", Math.min(share * 100, 99.9));
    }

    /** Joins {@code items} as "A", "A and B" or "A, B and C". */
    public static String formatList(List<String> items) {
        int lastIndex = items.size() - 1;
        return lastIndex < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, lastIndex)) + " and " + items.get(lastIndex);
    }
}
