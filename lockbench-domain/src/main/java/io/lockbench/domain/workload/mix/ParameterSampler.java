package io.lockbench.domain.workload.mix;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Secret;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/**
 * Computes an order's parameter values as a pure function of the seed and the order's id. Each parameter provides one
 * variable, or one per column of its feed, such as {@code user.token}. Thread-safe.
 */
public final class ParameterSampler {
    private static final int MAX_REDRAW_COUNT = 16;
    private static final int MIN_TRUNCATED_LENGTH = 16;

    /** {@code columns} map the index of a value or row to the value of each variable. */
    private record Source(String name, Parameter settings, List<LongFunction<Object>> columns) {}

    private final Map<String, Source> sourcesByName = new LinkedHashMap<>();
    private final List<String> variableNames = new ArrayList<>();
    private final Set<String> secretNames;
    private final Map<Long, Map<String, Selection>> selectionsById;

    /**
     * The value of one parameter in one order.
     *
     * @param index of the value or row; -1 for a value that the parameter does not list
     * @param values one for each variable of the parameter
     */
    public record Selection(long index, List<Object> values) {}

    public ParameterSampler(Map<String, Parameter> parameters) {
        this(parameters, Map.of());
    }

    /** The orders in {@code selectionsById} get those values, by parameter name, and no random ones. */
    public ParameterSampler(Map<String, Parameter> parameters, Map<Long, Map<String, Selection>> selectionsById) {
        this.selectionsById = selectionsById;
        parameters.forEach(
                (name, parameter) -> sourcesByName.put(name, new Source(name, parameter, addColumns(name, parameter))));
        this.secretNames = variableNames.stream()
                .filter(Secret.NAME_PATTERN.asPredicate())
                .collect(Collectors.toUnmodifiableSet());
    }

    private List<LongFunction<Object>> addColumns(String name, Parameter parameter) {
        Feed feed = parameter.csv();
        if (feed != null) {
            feed.columns().keySet().forEach(column -> variableNames.add(name + "." + column));
            return feed.columns().values().stream()
                    .map(column -> toFunction(column, parameter))
                    .toList();
        }
        variableNames.add(name);
        if (parameter.range().isEmpty()) {
            return List.of(toFunction(ValueColumn.of(parameter.values()), parameter));
        }
        long lowest = parameter.range().getFirst();
        return List.of(index -> lowest + index);
    }

    private static LongFunction<Object> toFunction(ValueColumn column, Parameter parameter) {
        return index -> column.getValue((int) index, parameter.type());
    }

    /** Returns the names of the variables, in the order of {@link #sampleValues}. */
    public List<String> getVariableNames() {
        return Collections.unmodifiableList(variableNames);
    }

    /** Returns each variable's {@link Long}, {@link BigDecimal} or {@link String}. {@code id} counts from 1 in each trial. */
    public Object[] sampleValues(long seed, long id) {
        if (!selectionsById.isEmpty()) {
            return sourcesByName.keySet().stream()
                    .flatMap(name -> getSelection(name, id).values().stream())
                    .toArray();
        }
        Object[] values = new Object[variableNames.size()];
        int variableIndex = 0;
        for (Source source : sourcesByName.values()) {
            long index = sampleIndex(source, seed, id);
            for (LongFunction<Object> column : source.columns()) {
                values[variableIndex++] = column.apply(index);
            }
        }
        return values;
    }

    /** Returns the index of the value or row of {@code parameterName} that {@link #sampleValues} uses. */
    public long sampleIndex(String parameterName, long seed, long id) {
        return selectionsById.isEmpty()
                ? sampleIndex(getSource(parameterName), seed, id)
                : getSelection(parameterName, id).index();
    }

    private Selection getSelection(String parameterName, long id) {
        return requireNonNull(requireNonNull(selectionsById.get(id)).get(parameterName));
    }

    /** Returns the values of the variables of {@code parameterName} at {@code index}. */
    public List<Object> getValues(String parameterName, long index) {
        return getSource(parameterName).columns().stream()
                .map(column -> column.apply(index))
                .toList();
    }

    /** Returns the values of each variable, in the order of {@link #getVariableNames}. A range gives only its bounds. */
    public List<Stream<?>> listPossibleValues() {
        List<Stream<?>> values = new ArrayList<>();
        for (Source source : sourcesByName.values()) {
            Parameter parameter = source.settings();
            for (LongFunction<Object> column : source.columns()) {
                values.add(
                        parameter.range().isEmpty()
                                ? LongStream.range(0, parameter.getValueCount()).mapToObj(column)
                                : parameter.range().stream());
            }
        }
        return values;
    }

    private Source getSource(String name) {
        return requireNonNull(sourcesByName.get(name), name);
    }

    private long sampleIndex(Source source, long seed, long id) {
        // Each parameter has its own stream, so that adding one changes no other.
        SplittableRandom random = new SplittableRandom(
                new SplittableRandom(31 * seed + ((long) source.name().hashCode() << 32)).nextLong() + id);
        long index = pickIndex(source.settings(), random, id);
        String otherName = source.settings().distinctFrom();
        if (otherName == null) {
            return index;
        }
        Source other = getSource(otherName);
        String excluded = formatKey(other, sampleIndex(other, seed, id));
        long valueCount = source.settings().getValueCount();
        for (long attempt = 0; formatKey(source, index).equals(excluded); attempt++) {
            if (attempt > MAX_REDRAW_COUNT + valueCount) {
                throw source.settings()
                        .origin()
                        .createError("%s has no value that differs from %s".formatted(source.name(), otherName));
            }
            index = attempt < MAX_REDRAW_COUNT ? pickIndex(source.settings(), random, id) : (index + 1) % valueCount;
        }
        return index;
    }

    /** A feed's first column identifies its row. */
    private static String formatKey(Source source, long index) {
        return source.columns().getFirst().apply(index).toString();
    }

    private static long pickIndex(Parameter parameter, SplittableRandom random, long id) {
        long valueCount = parameter.getValueCount();
        return switch (parameter.getPickOrDefault()) {
            case RANDOM -> random.nextLong(valueCount);
            case SEQUENTIAL -> (id - 1) % valueCount;
            case ZIPF ->
                RejectionInversionZipfSampler.of(
                                        random::nextLong, (int) valueCount, requireNonNullElse(parameter.skew(), 1.0))
                                .sample()
                        - 1;
        };
    }

    /** Returns the variables whose names say that they hold credentials. */
    public Set<String> getSecretNames() {
        return secretNames;
    }

    /** Masks the secret values of one order in {@code text}, also if a server's message has truncated them. */
    public String maskSecrets(String text, long seed, long id) {
        if (secretNames.isEmpty()) {
            return text;
        }
        Object[] values = sampleValues(seed, id);
        String masked = text;
        for (int index = 0; index < values.length; index++) {
            String value = values[index].toString();
            String prefix = StringUtils.left(value, MIN_TRUNCATED_LENGTH);
            if (value.length() >= Secret.MIN_MASKED_LENGTH
                    && secretNames.contains(variableNames.get(index))
                    && masked.contains(prefix)) {
                masked = masked.replace(value, Secret.MASK).replaceAll(Pattern.quote(prefix) + "[^']*", Secret.MASK);
            }
        }
        return masked;
    }
}
