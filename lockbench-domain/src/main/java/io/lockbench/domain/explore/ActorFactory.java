package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.mix.ParameterSampler.Selection;
import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** Creates the sets of actors to explore, from {@code explore.actors} or from the operations and parameters. */
public final class ActorFactory {
    private static final String PRODUCT = "product";

    /** Beyond this many pairs of values, the first actor has only its first and its last combination. */
    private static final int MAX_PAIR_COUNT = 64;

    private static final int MAX_VARIED_PARAMETER_COUNT = 5;

    private final WorkloadSpec workload;
    private final OperationMix mix;
    private final List<String> operationNames;
    private final ParameterSampler sampler;

    /** The values of one actor. */
    private record Arguments(int product, Map<String, Selection> selections) {}

    public ActorFactory(WorkloadSpec workload) {
        this.workload = workload;
        this.mix = workload.getMix();
        this.operationNames = List.copyOf(mix.operations().keySet());
        this.sampler = new ParameterSampler(mix.parameters());
    }

    /** {@code usesVariable} tests an operation's name and a variable's. */
    public List<List<Actor>> createActorSets(ExploreSettings settings, BiPredicate<String, String> usesVariable) {
        return settings.actors().isEmpty() ? createPairs(usesVariable) : List.of(createListedActors(settings.actors()));
    }

    /** Throws {@link InvalidInputException}, with the file and line, for an unknown name or an unusable value. */
    public List<Actor> createListedActors(List<ActorSettings> entries) {
        List<Actor> actors = new ArrayList<>();
        for (ActorSettings entry : entries) {
            try {
                actors.add(createActor((char) ('A' + actors.size()), resolveOperation(entry), parseArguments(entry)));
            } catch (InvalidInputException e) {
                throw entry.origin().createError("explore.actors: " + e.getMessage());
            }
        }
        return actors;
    }

    private String resolveOperation(ActorSettings entry) {
        if (entry.operation() == null && operationNames.size() > 1) {
            throw new InvalidInputException("an actor needs an operation, one of " + String.join(", ", operationNames));
        }
        return Names.resolveName(
                "operation", requireNonNullElse(entry.operation(), operationNames.getFirst()), operationNames);
    }

    private Arguments parseArguments(ActorSettings entry) {
        int product = 1;
        Map<String, Selection> selections = new HashMap<>();
        for (Map.Entry<String, String> value : entry.values().entrySet()) {
            String name = Names.resolveName("parameter", value.getKey(), listVariableNames());
            if (name.equals(PRODUCT)) {
                product = NumberUtils.toInt(value.getValue());
                InvalidSettingException.checkRange(PRODUCT, product, 1, 1_000_000);
            } else {
                selections.put(name, parseSelection(name, value.getValue()));
            }
        }
        mix.parameters().keySet().forEach(name -> selectDefault(name, selections));
        return new Arguments(product, selections);
    }

    private List<String> listVariableNames() {
        return Stream.concat(mix.parameters().keySet().stream(), Stream.of(PRODUCT))
                .toList();
    }

    /** A feed's first column identifies its row. Any other parameter also takes a value that it does not list. */
    private Selection parseSelection(String name, String text) {
        Parameter parameter = getParameter(name);
        Object value = ValueColumn.parseValue(text);
        if (!parameter.range().isEmpty()) {
            if (!(value instanceof Number)) {
                throw new InvalidInputException(name + " is a range, so its value must be a number");
            }
            boolean isListed = value instanceof Long number
                    && number >= parameter.range().getFirst()
                    && number <= parameter.range().getLast();
            return new Selection(isListed ? (Long) value - parameter.range().getFirst() : -1, List.of(value));
        }
        for (long index = 0; index < parameter.getValueCount(); index++) {
            if (getKey(selectIndex(name, index)).equals(text)) {
                return selectIndex(name, index);
            }
        }
        if (parameter.csv() != null) {
            throw new InvalidInputException("no row of %s has the value of %s in its first column"
                    .formatted(parameter.csv().path(), name));
        }
        return new Selection(-1, List.of(selectIndex(name, 0).values().getFirst() instanceof String ? text : value));
    }

    /** Selects the first value that {@code distinct-from} allows, unless {@code name} is already selected. */
    private Selection selectDefault(String name, Map<String, Selection> selections) {
        Selection selection = selections.get(name);
        if (selection == null) {
            Set<String> excludedKeys = new HashSet<>();
            String otherName = getParameter(name).distinctFrom();
            if (otherName != null) {
                excludedKeys.add(getKey(selectDefault(otherName, selections)));
            }
            selections.forEach((selectedName, selected) -> {
                if (name.equals(getParameter(selectedName).distinctFrom())) {
                    excludedKeys.add(getKey(selected));
                }
            });
            selection = LongStream.range(0, getParameter(name).getValueCount())
                    .mapToObj(index -> selectIndex(name, index))
                    .filter(candidate -> !excludedKeys.contains(getKey(candidate)))
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException(name + " has no value that distinct-from allows"));
            selections.put(name, selection);
        }
        return selection;
    }

    /** Returns every pair of operations, with each combination of the first two values of the parameters that they use. */
    List<List<Actor>> createPairs(BiPredicate<String, String> usesVariable) {
        List<List<Actor>> pairs = new ArrayList<>();
        for (int firstIndex = 0; firstIndex < operationNames.size(); firstIndex++) {
            for (String second : operationNames.subList(firstIndex, operationNames.size())) {
                String first = operationNames.get(firstIndex);
                boolean runsOnce = requireNonNull(mix.operations().get(first)).at() != null;
                if (!(first.equals(second) && runsOnce)) {
                    pairs.addAll(createPairs(first, second, usesVariable));
                }
            }
        }
        return pairs;
    }

    private List<List<Actor>> createPairs(String first, String second, BiPredicate<String, String> usesVariable) {
        List<Arguments> firstChoices = listCombinations(name -> usesVariable.test(first, name));
        List<Arguments> secondChoices = listCombinations(name -> usesVariable.test(second, name));
        boolean isReduced = firstChoices.size() * secondChoices.size() > MAX_PAIR_COUNT;
        List<List<Actor>> pairs = new ArrayList<>();
        for (int index = 0; index < firstChoices.size(); index++) {
            if (isReduced && index > 0 && index < firstChoices.size() - 1) {
                continue;
            }
            // Two actors of one operation are interchangeable.
            int startIndex = first.equals(second) && !isReduced ? index : 0;
            for (Arguments arguments : secondChoices.subList(startIndex, secondChoices.size())) {
                pairs.add(
                        List.of(createActor('A', first, firstChoices.get(index)), createActor('B', second, arguments)));
            }
        }
        return pairs;
    }

    private List<Arguments> listCombinations(Predicate<String> isUsed) {
        List<String> variedNames = listVariableNames().stream()
                .filter(isUsed)
                .filter(name -> name.equals(PRODUCT)
                        ? workload.getStock().products() > 1
                        : getParameter(name).getValueCount() > 1)
                .limit(MAX_VARIED_PARAMETER_COUNT)
                .toList();
        List<Arguments> combinations = new ArrayList<>();
        for (int bits = 0; bits < 1 << variedNames.size(); bits++) {
            int product = 1;
            Map<String, Selection> selections = new HashMap<>();
            for (String name : variedNames) {
                int valueIndex = (bits >> variedNames.indexOf(name)) & 1;
                if (name.equals(PRODUCT)) {
                    product += valueIndex;
                } else {
                    selections.put(name, selectIndex(name, valueIndex));
                }
            }
            if (satisfiesDistinctFrom(selections)) {
                mix.parameters().keySet().forEach(name -> selectDefault(name, selections));
                combinations.add(new Arguments(product, selections));
            }
        }
        return combinations.isEmpty() ? listCombinations(_ -> false) : combinations;
    }

    private boolean satisfiesDistinctFrom(Map<String, Selection> selections) {
        return selections.entrySet().stream().allMatch(entry -> {
            Selection other = selections.get(getParameter(entry.getKey()).distinctFrom());
            return other == null || !getKey(other).equals(getKey(entry.getValue()));
        });
    }

    ActorDescription describeActor(Actor actor, BiPredicate<String, String> usesVariable) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : listVariableNames()) {
            if (usesVariable.test(actor.operationName(), name)) {
                values.put(name, name.equals(PRODUCT) ? String.valueOf(actor.product()) : formatSelection(actor, name));
            }
        }
        return new ActorDescription(actor.name(), actor.operationName(), values);
    }

    /** A feed's values may be credentials, so its row is shown by location. */
    private String formatSelection(Actor actor, String name) {
        Selection selection = requireNonNull(actor.selections().get(name));
        Feed feed = getParameter(name).csv();
        if (feed != null) {
            return feed.formatLocation(selection.index());
        }
        return workload.findSecretParameterNames().contains(name) ? Secret.MASK : getKey(selection);
    }

    private Actor createActor(char name, String operationName, Arguments arguments) {
        return new Actor(
                name,
                operationName,
                operationNames.indexOf(operationName),
                arguments.product(),
                arguments.selections());
    }

    private Selection selectIndex(String name, long index) {
        return new Selection(index, sampler.getValues(name, index));
    }

    private static String getKey(Selection selection) {
        return selection.values().getFirst().toString();
    }

    private Parameter getParameter(String name) {
        return requireNonNull(mix.parameters().get(name));
    }
}
