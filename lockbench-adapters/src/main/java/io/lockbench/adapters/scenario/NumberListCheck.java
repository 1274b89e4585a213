package io.lockbench.adapters.scenario;

import io.lockbench.adapters.scenario.ScalarSyntax.Separator;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Rejects a list of numbers in which a comma may be part of a number. That is so where a group has a leading zero, as in
 * {@code 1,000}, or where other commas have a space after them, as in {@code [1,500, 2,250]}.
 */
final class NumberListCheck {
    private static final Set<Class<?>> INTEGER_TYPES = Set.of(int.class, Integer.class, long.class, Long.class);
    private static final Set<Class<?>> DECIMAL_TYPES = Set.of(double.class, Double.class, Duration.class);
    private static final Pattern LEADING_ZERO = Pattern.compile("\\d+,0\\d.*");
    private static final Pattern THOUSANDS = Pattern.compile("\\d{1,3},\\d{3}");
    private static final Pattern DECIMAL_OR_THOUSANDS = Pattern.compile("\\d+,\\d.*");

    private NumberListCheck() {}

    static void checkItems(String key, List<Node> items) {
        SettingProperty property = SettingKeys.SETTINGS.values().get(key);
        if (property == null) {
            return;
        }
        Class<?> type = SettingProperty.findShorthand(property.getRawType())
                .orElse(property)
                .getRawType();
        if (!INTEGER_TYPES.contains(type) && !DECIMAL_TYPES.contains(type)) {
            return;
        }
        Pattern singleNumber = INTEGER_TYPES.contains(type) ? THOUSANDS : DECIMAL_OR_THOUSANDS;
        boolean hasSpacedComma = items.stream().anyMatch(item -> followsSeparator(item, Separator.COMMA_AND_SPACE));
        for (int index = 1; index < items.size(); index++) {
            Node previous = items.get(index - 1);
            Node item = items.get(index);
            if (!previous.isPlainScalar() || !item.isPlainScalar() || !followsSeparator(item, Separator.COMMA)) {
                continue;
            }
            String pair = previous.asString(key) + "," + item.asString(key);
            if (LEADING_ZERO.matcher(pair).matches()
                    || (hasSpacedComma && singleNumber.matcher(pair).matches())) {
                throw item.createError(
                        "%s has '%s', which could be one number or two. Write a number as 1500, 1_500 or 1.5, and put a space after every comma between values"
                                .formatted(key, pair));
            }
        }
    }

    private static boolean followsSeparator(Node item, Separator separator) {
        return item instanceof Node.Scalar scalar && scalar.syntax().separator() == separator;
    }
}
