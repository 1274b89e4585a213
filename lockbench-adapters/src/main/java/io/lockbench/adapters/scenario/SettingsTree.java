package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.explore.ActorSettings;
import io.lockbench.domain.workload.mix.Parameter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A layer as a JSON tree in the shape of a settings record, with the source location of each value. Dotted keys,
 * defaults and shorthands are expanded, and every scalar is a string.
 */
final class SettingsTree {
    private record ScalarLocation(String key, Node node) {}

    /**
     * The keys of one record: those in {@code layer} that start with {@code prefix}.
     *
     * @param keyFormatter converts a key of {@code layer} to the key that an error message names
     */
    private record Scope(SettingsLayer layer, String prefix, Node source, UnaryOperator<String> keyFormatter) {
        /** Returns the node for {@code key}, falling back to a node in its group and then to {@code source}. */
        Node findNearestNode(String key) {
            return Optional.ofNullable(layer.values().get(key))
                    .or(() -> layer.findFirstInGroup(key))
                    .or(() -> layer.findFirstInGroup(key.substring(0, Math.max(0, key.lastIndexOf('.')))))
                    .orElse(source);
        }

        Scope enterGroup(String key) {
            return new Scope(layer, key + ".", source, keyFormatter);
        }
    }

    private final Map<JsonPointer, ScalarLocation> scalarLocations = new HashMap<>();
    private final Map<JsonPointer, Scope> recordScopes = new HashMap<>();
    private final ObjectNode root;

    /** Throws {@link InvalidInputException} for a missing value, or for a scalar, list or map of the wrong kind. */
    SettingsTree(Class<?> type, SettingsLayer layer, Node source) {
        root = buildRecord(
                type,
                new Scope(
                        layer,
                        "",
                        source,
                        key -> key.replaceFirst("^service\\.(?=operations)", "")
                                .replace(SettingKeys.RESET_STEPS, SettingKeys.RESET)),
                JsonPointer.empty());
    }

    ObjectNode getRoot() {
        return root;
    }

    /** Returns the scenario key of the scalar at {@code pointer}. */
    String getKey(JsonPointer pointer) {
        return requireNonNull(scalarLocations.get(pointer)).key();
    }

    Origin getOrigin(JsonPointer pointer) {
        return new Origin(requireNonNull(scalarLocations.get(pointer)).node().origin());
    }

    /** Returns {@code error}, which the scalar or record at {@code pointer} caused, with its origin. */
    InvalidInputException locateError(JsonPointer pointer, InvalidInputException error) {
        String message = String.valueOf(error.getMessage());
        ScalarLocation scalar = scalarLocations.get(pointer);
        if (scalar != null) {
            return scalar.node().createError(message);
        }
        Scope scope = requireNonNull(recordScopes.get(pointer));
        if (error instanceof InvalidSettingException invalid) {
            String key = scope.prefix() + invalid.getKey();
            return scope.findNearestNode(key).createError(scope.keyFormatter().apply(key) + " " + invalid.getProblem());
        }
        return scope.findNearestNode(scope.prefix()).createError(message);
    }

    private ObjectNode buildRecord(Class<?> type, Scope scope, JsonPointer pointer) {
        recordScopes.put(pointer, scope);
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (SettingProperty property : SettingProperty.listProperties(type)) {
            buildProperty(property, scope, pointer.appendProperty(property.name()))
                    .ifPresent(value -> object.set(property.name(), value));
        }
        if (Arrays.stream(type.getRecordComponents()).anyMatch(component -> component.getType() == Origin.class)) {
            object.putObject("origin")
                    .put("location", scope.findNearestNode(scope.prefix()).origin());
        }
        return object;
    }

    /** Returns empty for a nullable property that has no value. */
    private Optional<JsonNode> buildProperty(SettingProperty property, Scope scope, JsonPointer pointer) {
        String key = scope.prefix() + property.name();
        if (property.isGroup()) {
            return scope.layer().findFirstInGroup(key).isEmpty() && property.isNullable()
                    ? Optional.empty()
                    : Optional.of(buildRecord(property.getRawType(), scope.enterGroup(key), pointer));
        }
        Node nearestNode = scope.findNearestNode(key);
        Node node = scope.layer().hasValue(key)
                ? nearestNode
                : new Node.Scalar(property.findDefault().orElse(null), nearestNode.origin());
        if (node.isEmpty() && property.isNullable()) {
            return Optional.empty();
        }
        String displayKey = scope.keyFormatter().apply(key);
        if (property.type().isCollectionLikeType()) {
            return Optional.of(buildList(property, displayKey, node, pointer));
        }
        if (property.type().isMapLikeType()) {
            return Optional.of(buildMap(property, displayKey, scope.layer().getEntries(key), pointer));
        }
        return Optional.of(buildValue(property, displayKey, node, pointer));
    }

    private ArrayNode buildList(SettingProperty property, String key, Node list, JsonPointer pointer) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (Node item : list.asList()) {
            array.add(buildValue(property, "each of " + key, item, pointer.appendIndex(array.size())));
        }
        return array;
    }

    private ObjectNode buildMap(SettingProperty property, String key, Map<String, Node> entries, JsonPointer pointer) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        entries.forEach((name, entry) ->
                object.set(name, buildValue(property, key + "." + name, entry, pointer.appendProperty(name))));
        return object;
    }

    /** Builds the value of {@code property}, or one element if it is a list or a map. */
    private JsonNode buildValue(SettingProperty property, String key, Node node, JsonPointer pointer) {
        Class<?> type = property.getValueType();
        if (ScalarType.findType(type, property.parameter()).isPresent()) {
            scalarLocations.put(pointer, new ScalarLocation(key, node));
            return JsonNodeFactory.instance.stringNode(node.asString(key));
        }
        if (SettingProperty.findShorthand(type).isPresent() && isMisparsedText(node)) {
            throw node.createMapError(key);
        }
        Optional<SettingProperty> shorthand =
                SettingProperty.findShorthand(type).filter(_ -> node instanceof Node.Scalar);
        Map<String, Node> fields = new LinkedHashMap<>(
                shorthand.map(component -> Map.of(component.name(), node)).orElseGet(() -> node.asMap(key)));
        if (type == ActorSettings.class) {
            fields = nestActorValues(fields, node);
        }
        if (type == Parameter.class && hasQuotedValue(fields)) {
            fields.putIfAbsent("type", new Node.Scalar("text", node.origin()));
        }
        UnaryOperator<String> keyFormatter = name -> {
            // The line number identifies a list item.
            if (property.type().isCollectionLikeType()) {
                return name;
            }
            return shorthand.filter(component -> component.name().equals(name)).isPresent() ? key : key + "." + name;
        };
        return buildRecord(
                type, new Scope(SettingsLayer.of(SettingKeys.of(type), fields), "", node, keyFormatter), pointer);
    }

    /** An actor's parameter values are written beside its operation. */
    private static Map<String, Node> nestActorValues(Map<String, Node> fields, Node source) {
        Map<String, Node> values = new LinkedHashMap<>(fields);
        Map<String, Node> nested = new LinkedHashMap<>();
        Optional.ofNullable(values.remove("operation")).ifPresent(operation -> nested.put("operation", operation));
        nested.put("values", new Node.Mapping(values, source.origin()));
        return nested;
    }

    /** Returns whether {@code node} is unquoted text with a colon, which YAML parses as a map. No key has a space. */
    private static boolean isMisparsedText(Node node) {
        return node instanceof Node.Mapping map
                && map.entries().keySet().stream().anyMatch(name -> name.strip().contains(" "));
    }

    /** Quotes make a value such as {@code '1234'} text, which its string alone no longer shows. */
    private static boolean hasQuotedValue(Map<String, Node> parameterFields) {
        return Stream.ofNullable(parameterFields.get("values"))
                .flatMap(values -> values.asList().stream())
                .anyMatch(value -> !value.isPlainScalar());
    }
}
