package io.lockbench.adapters.scenario;

import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Names;
import io.lockbench.domain.Percentage;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.sql.ScriptFile;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyName;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.introspect.Annotated;

/**
 * The syntax of a scalar setting.
 *
 * @param parser takes the setting's key and its text, and throws an {@link InvalidInputException} that names the key
 */
record ScalarType<T>(BiFunction<String, String, T> parser) {
    static final ScalarType<Integer> INTEGER =
            fromParser(text -> parseInteger(text).intValueExact());
    static final ScalarType<Long> LONG = fromParser(text -> parseInteger(text).longValueExact());

    private static final ScalarType<Double> DOUBLE =
            fromParser(text -> parseNumber(text).doubleValue());
    private static final ScalarType<Double> PERCENTAGE = fromParser(ScalarType::parseFraction);
    private static final ScalarType<String> STRATEGY_NAME =
            new ScalarType<>((_, text) -> Strategies.findByName(text).name());

    private static final Map<Class<?>, ScalarType<?>> TYPES_BY_CLASS = Map.of(
            String.class,
            fromParser(text -> text),
            Secret.class,
            fromParser(Secret::new),
            // The mapper adds the origin.
            LocatedText.class,
            fromParser(text -> text),
            // The path of a file, which the mapper then reads.
            Feed.class,
            fromParser(text -> text),
            ScriptFile.class,
            fromParser(text -> text),
            Duration.class,
            fromParser(Durations::parse),
            Boolean.class,
            fromParser(ScalarType::parseBoolean),
            Double.class,
            DOUBLE,
            Long.class,
            LONG,
            Integer.class,
            INTEGER);

    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d{1,2})?");

    /** Returns the syntax of {@code type}, or empty if it is not a scalar. {@code setting} has the annotations. */
    static Optional<ScalarType<?>> findType(Class<?> type, Annotated setting) {
        if (type.isEnum()) {
            return Optional.of(fromEnum(type));
        }
        Class<?> boxedType = MethodType.methodType(type).wrap().returnType();
        if (boxedType == Double.class && setting.hasAnnotation(Percentage.class)) {
            return Optional.of(PERCENTAGE);
        }
        if (boxedType == String.class && setting.hasAnnotation(StrategyName.class)) {
            return Optional.of(STRATEGY_NAME);
        }
        return Optional.ofNullable(TYPES_BY_CLASS.get(boxedType));
    }

    T parseText(String key, String text) {
        return parser.apply(key, text.strip());
    }

    /** As {@link #parseText}, with the origin of {@code node} in any error. */
    T parseNode(String key, Node node) {
        String text = node.asString(key);
        return node.withOrigin(() -> parseText(key, text));
    }

    private static <T> ScalarType<T> fromParser(Function<String, T> parser) {
        return new ScalarType<>((key, text) -> {
            try {
                return parser.apply(text);
            } catch (ArithmeticException e) {
                throw new InvalidInputException(key + " is too large: " + text);
            } catch (InvalidInputException e) {
                throw new InvalidInputException(key + " " + e.getMessage());
            }
        });
    }

    private static <T> ScalarType<T> fromEnum(Class<T> type) {
        return new ScalarType<>((key, text) -> {
            T[] constants = type.getEnumConstants();
            List<String> names = Arrays.stream(constants)
                    .map(constant -> Names.toExternalName((Enum<?>) constant))
                    .toList();
            return constants[names.indexOf(Names.resolveName(key, text.replace(' ', '-'), names))];
        });
    }

    private static double parseFraction(String text) {
        return text.endsWith("%")
                ? parseNumber(text.replaceFirst(" ?%$", "")).movePointLeft(2).doubleValue()
                : parseNumber(text).doubleValue();
    }

    private static boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new InvalidInputException("must be true or false, but is '%s'".formatted(text));
        };
    }

    private static BigDecimal parseNumber(String text) {
        String digits = text.replace("_", "");
        if (!NUMBER.matcher(digits).matches()) {
            throw new InvalidInputException("must be a number such as 1000, 1_000 or 0.5, but is '%s'".formatted(text));
        }
        return new BigDecimal(digits);
    }

    private static BigDecimal parseInteger(String text) {
        BigDecimal number = parseNumber(text);
        // 1.000 is ambiguous: it means 1000 or 1, depending on the locale.
        if (number.stripTrailingZeros().scale() > 0 || number.scale() == 3) {
            throw new InvalidInputException(
                    "must be a whole number such as 1000 or 1_000, but is '%s'".formatted(text));
        }
        return number;
    }
}
