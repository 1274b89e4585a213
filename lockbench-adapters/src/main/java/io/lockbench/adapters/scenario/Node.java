package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.Json;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An unconverted input value and its origin: a file and line, or an option. */
public sealed interface Node {
    String origin();

    /** A scalar. Its key determines its type; YAML's implicit typing is not used. */
    record Scalar(@Nullable String value, String origin, ScalarSyntax syntax) implements Node {
        public Scalar(@Nullable String value, String origin) {
            this(value, origin, ScalarSyntax.PLAIN);
        }

        /** Also names any no-break space or curly quote in the value, which is then the likely cause. */
        @Override
        public InvalidInputException createError(String problem) {
            return Node.createError(origin, Typography.appendConfusableAdvice(problem, requireNonNullElse(value, "")));
        }
    }

    /** A list. */
    record Sequence(List<Node> items, String origin) implements Node {}

    /** A map, in source order. */
    record Mapping(Map<String, Node> entries, String origin) implements Node {}

    default InvalidInputException createError(String problem) {
        return createError(origin(), problem);
    }

    /** Shortens a message that quotes a very long value. */
    static InvalidInputException createError(String origin, String problem) {
        int retainedLength = 500;
        return new InvalidInputException(origin + ": "
                + (problem.length() > 2 * retainedLength
                        ? problem.substring(0, retainedLength) + "…"
                                + problem.substring(problem.length() - retainedLength)
                        : problem));
    }

    /**
     * Returns the result of {@code action}. Prefixes any {@link InvalidInputException} message with this node's origin.
     */
    default <T> T withOrigin(Supplier<T> action) {
        try {
            return action.get();
        } catch (InvalidInputException e) {
            throw createError(String.valueOf(e.getMessage()));
        }
    }

    /** As {@link #withOrigin}, for a check that returns nothing. */
    default void runCheck(Runnable check) {
        try {
            check.run();
        } catch (InvalidInputException e) {
            throw createError(String.valueOf(e.getMessage()));
        }
    }

    default String asString(String key) {
        if (this instanceof Scalar scalar && scalar.value() != null) {
            return scalar.value();
        }
        if (this instanceof Mapping) {
            throw createMapError(key);
        }
        throw createError(key + (isEmpty() ? " needs a value" : " must be a single value, but is a list"));
    }

    default InvalidInputException createMapError(String key) {
        return createError(
                key
                        + " must be a single value, but YAML parses it as a map. Put quotes around text that contains ': ' or starts with {");
    }

    /** Returns the list items. A scalar is treated as a list of one item. */
    default List<Node> asList() {
        return this instanceof Sequence list ? list.items() : isEmpty() ? List.of() : List.of(this);
    }

    default Map<String, Node> asMap(String key) {
        if (this instanceof Mapping map) {
            return map.entries();
        }
        if (isEmpty()) {
            return Map.of();
        }
        throw createError(key + " must be a map, written as {key: value}");
    }

    /** Formats the value in command-line option syntax, with header values masked. */
    default String formatValue(boolean nested) {
        return switch (this) {
            case Scalar scalar ->
                scalar.value() == null
                        ? "~"
                        : !nested || scalar.value().matches("[\\w.%/-]+")
                                ? scalar.value()
                                : Json.MAPPER.writeValueAsString(scalar.value());
            case Sequence list ->
                list.items().stream().map(item -> item.formatValue(true)).collect(joining(", ", "[", "]"));
            case Mapping map ->
                map.entries().entrySet().stream()
                        .map(entry -> new Scalar(entry.getKey(), origin()).formatValue(true) + ": "
                                + entry.getValue().formatValueOfKey(entry.getKey(), true))
                        .collect(joining(", ", "{", "}"));
        };
    }

    default String formatValueOfKey(String key, boolean nested) {
        String text = formatValue(nested);
        boolean isEnvEntry = ("." + key).toLowerCase(Locale.ROOT).contains(".env.");
        boolean hasSecret = SettingKeys.isSecret(key) || (isEnvEntry && ServiceCommand.hasSecretLiteral(key, text));
        return hasSecret ? Secret.MASK : text;
    }

    /** Returns whether this is an unquoted, non-null scalar. */
    default boolean isPlainScalar() {
        return this instanceof Scalar scalar
                && scalar.value() != null
                && scalar.syntax().plain();
    }

    /** Returns whether this is the keyword {@code none}, which unsets an optional setting. */
    default boolean isNoneKeyword() {
        return this instanceof Scalar scalar && "none".equalsIgnoreCase(scalar.value());
    }

    default boolean isEmpty() {
        return this instanceof Scalar scalar && scalar.value() == null;
    }
}
