package io.lockbench.domain.workload.mix;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Origin;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The operations of a user's workload, and the parameters that their steps can use.
 *
 * @param writerNames finds the operations that have a step that visibly changes data, which may parse their statements
 */
public record OperationMix(
        Map<String, ? extends OperationSettings> operations,
        Map<String, Parameter> parameters,
        Supplier<Set<String>> writerNames) {
    public static final OperationMix NONE = new OperationMix(Map.of(), Map.of(), Set::of);

    private static final int MAX_OPERATION_COUNT = 50;
    private static final Pattern OPERATION_NAME = Pattern.compile("[\\p{L}\\d_][\\p{L}\\d_ -]{0,39}");
    private static final Pattern VARIABLE_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]{0,29}");

    /** The built-in variables and the fixed columns of {@code lockbench_history}. */
    private static final List<String> RESERVED_NAMES =
            List.of("id", "operation", "status", "order", "product", "quantity", "units", "rows", "uuid");

    public static <T extends OperationSettings> OperationMix of(
            Map<String, T> operations, Map<String, Parameter> parameters, Predicate<T> canWrite) {
        return new OperationMix(
                operations,
                parameters,
                () -> operations.entrySet().stream()
                        .filter(entry -> canWrite.test(entry.getValue()))
                        .map(Map.Entry::getKey)
                        .collect(toSet()));
    }

    /**
     * Overlapping reads are no evidence of a race, so only the operations that visibly write count. If none with a
     * weight does, any of those may be the writer, as with a GET that has an effect.
     */
    public List<OperationInfo> listOperations() {
        Set<String> visibleWriterNames = writerNames.get();
        boolean hasWeightedWriter = visibleWriterNames.stream().anyMatch(name -> getWeight(getOperation(name)) > 0);
        List<OperationInfo> infos = new ArrayList<>();
        operations.forEach((name, operation) -> {
            boolean hasWeight = getWeight(operation) > 0;
            RaceRole raceRole = RaceRole.NON_WRITER;
            if (visibleWriterNames.contains(name) && operation.at() != null) {
                raceRole = RaceRole.TIMED_WRITER;
            } else if (visibleWriterNames.contains(name) && hasWeight) {
                raceRole = RaceRole.WRITER;
            } else if (hasWeight && !hasWeightedWriter) {
                raceRole = RaceRole.POSSIBLE_WRITER;
            }
            infos.add(new OperationInfo(
                    name, operation.listStepLabels(), operation.at(), raceRole, operation.findRaceSteps()));
        });
        return List.copyOf(infos);
    }

    private OperationSettings getOperation(String name) {
        return requireNonNull(operations.get(name));
    }

    private static double getWeight(OperationSettings operation) {
        return operation.at() != null ? 0 : requireNonNullElse(operation.weight(), 1.0);
    }

    /** Returns the operation's expected share of the storm's requests, which is 0 for an {@code at} operation. */
    public double computeShare(OperationSettings operation) {
        return getWeight(operation)
                / operations.values().stream()
                        .mapToDouble(OperationMix::getWeight)
                        .sum();
    }

    /** Returns the running totals of the weights, by operation index. */
    public double[] computeCumulativeWeights() {
        double[] weights = operations.values().stream()
                .mapToDouble(OperationMix::getWeight)
                .toArray();
        Arrays.parallelPrefix(weights, Double::sum);
        return weights;
    }

    /** Returns the number of requests in a trial, or 0 if it depends on the target's speed. */
    public long countRequests(StormSettings storm) {
        return storm.getExpectedCount() == 0
                ? 0
                : storm.getExpectedCount()
                        + operations.values().stream()
                                .filter(operation -> operation.at() != null)
                                .count();
    }

    /** Throws {@link InvalidInputException}, with the file and line, for settings that cannot run under {@code storm}. */
    public void validateMix(StormSettings storm) {
        operations.forEach((name, operation) -> checkOperation(name, operation, storm));
        Origin origin = operations.values().iterator().next().origin();
        if (operations.size() > MAX_OPERATION_COUNT) {
            throw origin.createError(
                    "operations has %s entries; the maximum is %s".formatted(operations.size(), MAX_OPERATION_COUNT));
        }
        if (computeCumulativeWeights()[operations.size() - 1] == 0) {
            throw origin.createError("the storm needs an operation with a weight above 0 and no at");
        }
        Set<String> names = new HashSet<>();
        parameters.forEach((name, parameter) -> {
            checkVariableName("parameter", name, parameter.origin());
            if (!names.add(name.toLowerCase(Locale.ROOT))) {
                throw parameter
                        .origin()
                        .createError("the parameter %s differs from another only in case".formatted(name));
            }
            checkDistinctFrom(name, parameter);
        });
        checkFeedSizes(countRequests(storm));
    }

    private static void checkOperation(String name, OperationSettings operation, StormSettings storm) {
        if (!OPERATION_NAME.matcher(name).matches()) {
            throw operation
                    .origin()
                    .createError("an operation's name must have 1 to 40 letters, digits, spaces, _ or -, but is '%s'"
                            .formatted(name));
        }
        Duration at = operation.at();
        if (at != null && storm.getLength().isPositive() && at.compareTo(storm.getLength()) >= 0) {
            throw operation
                    .origin()
                    .createError("%s is to run at %s, but the storm lasts only %s"
                            .formatted(name, Durations.format(at), Durations.format(storm.getLength())));
        }
    }

    /** Throws unless {@code name} can be a variable in SQL and in a template. {@code kind} is "parameter" or "capture". */
    public static void checkVariableName(String kind, String name, Origin origin) {
        if (!VARIABLE_NAME.matcher(name).matches()) {
            throw origin.createError(
                    "a %s's name must start with a letter and have at most 30 letters, digits and _, but is '%s'"
                            .formatted(kind, name));
        }
        if (RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT))) {
            throw origin.createError("a %s cannot be named %s, which is a built-in name. Use another, such as my_%s"
                    .formatted(kind, name, name));
        }
    }

    private void checkDistinctFrom(String name, Parameter parameter) {
        Set<String> visitedNames = new HashSet<>(Set.of(name));
        for (Parameter current = parameter; current.distinctFrom() != null; ) {
            String otherName = current.distinctFrom();
            Parameter other = parameters.get(otherName);
            if (other == null || !visitedNames.add(otherName)) {
                throw current.origin()
                        .createError(
                                other == null
                                        ? "distinct-from names %s, which is not a parameter".formatted(otherName)
                                        : "distinct-from forms a cycle through %s. Set it on only one parameter of a pair"
                                                .formatted(otherName));
            }
            current = other;
        }
        if (parameter.distinctFrom() != null && parameter.getValueCount() < 2) {
            throw parameter
                    .origin()
                    .createError("%s needs at least two values, because it has distinct-from".formatted(name));
        }
    }

    /** Throws {@link InvalidInputException} if a sequential feed has fewer rows than {@code requestCount}. */
    public void checkFeedSizes(long requestCount) {
        parameters.forEach((name, parameter) -> {
            if (parameter.canRunOut() && parameter.getValueCount() < requestCount) {
                throw parameter
                        .origin()
                        .createError(
                                "the feed %s of %s has %s, but a trial sends at least %s. Add rows, send fewer requests, or set pick: random to reuse rows"
                                        .formatted(
                                                requireNonNull(parameter.csv()).path(),
                                                name,
                                                Formats.formatCount(parameter.getValueCount(), "row"),
                                                Formats.formatCount(requestCount, "request")));
            }
        });
    }

    /** Returns the highest request id that every feed has a row for. */
    public long getMaxRequestId() {
        return parameters.values().stream()
                .filter(Parameter::canRunOut)
                .mapToLong(Parameter::getValueCount)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
