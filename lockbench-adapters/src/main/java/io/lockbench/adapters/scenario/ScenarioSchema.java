package io.lockbench.adapters.scenario;

import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfig;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import io.lockbench.adapters.Json;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Names;
import io.lockbench.domain.Secret;
import io.lockbench.domain.explore.ActorSettings;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ResetStep;
import io.lockbench.domain.workload.service.ResponseMatcher;
import io.lockbench.domain.workload.sql.SqlOperation;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyName;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Generates a JSON Schema for editors from the settings records. The schema lists only the canonical spellings. */
public final class ScenarioSchema {
    private ScenarioSchema() {}

    public static String generateJson() {
        ObjectNode settings = new SchemaGenerator(createGeneratorConfig()).generateSchema(SettingsDocument.class);
        ObjectNode root = settings.deepCopy()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "LockBench scenario");
        root.putObject("definitions").set("settings", settings);
        root.withObjectProperty("patternProperties").putObject("^" + ScenarioDocument.EXTENSION_PREFIX);
        ObjectNode keys = root.withObjectProperty("properties");
        keys.set("question", createTypeSchema("string"));
        keys.set("strategies", createListSchema(createEnumSchema(Strategies.listNames())));
        keys.set(
                "variants",
                createTypeSchema("object")
                        .set(
                                "additionalProperties",
                                Json.MAPPER.createObjectNode().put("$ref", "#/definitions/settings")));
        keys.set("vary", allowNone(createTypeSchema("object")));
        keys.set("repeats", createTypeSchema("integer"));
        keys.set("seed", createTypeSchema("integer"));
        keys.set("expect", createListSchema(createTypeSchema("string")));
        keys.set("limits", createListSchema(createTypeSchema("string")));
        return root.toPrettyString();
    }

    private static SchemaGeneratorConfig createGeneratorConfig() {
        SchemaGeneratorConfigBuilder builder = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_7, OptionPreset.PLAIN_JSON)
                .with(Option.INLINE_ALL_SCHEMAS, Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT)
                .without(Option.SCHEMA_VERSION_INDICATOR);
        builder.forTypesInGeneral().withPropertySorter((_, _) -> 0).withTypeAttributeOverride((schema, scope, _) -> {
            if (scope.getType().getErasedType().isRecord()) {
                schema.putArray("type").add("object").add("null");
                addDottedKeys(schema, scope.getType().getErasedType());
            }
        });
        builder.forFields()
                .withIgnoreCheck(field -> findProperty(field).isEmpty())
                .withPropertyNameOverrideResolver(
                        field -> findProperty(field).map(SettingProperty::name).orElse(null))
                .withCustomDefinitionProvider((field, context) -> new CustomPropertyDefinition(
                        createPropertySchema(findProperty(field).orElseThrow(), context),
                        CustomDefinition.AttributeInclusion.NO));
        return builder.build();
    }

    private static List<SettingProperty> listVisibleProperties(Class<?> type) {
        return SettingProperty.listProperties(type).stream()
                .filter(property -> SettingKeys.SETTINGS
                        .findKey(property)
                        .filter(SettingKeys.INTERNAL_KEYS::contains)
                        .isEmpty())
                .toList();
    }

    private static Optional<SettingProperty> findProperty(FieldScope field) {
        return listVisibleProperties(field.getDeclaringType().getErasedType()).stream()
                .filter(property -> property.javaName().equals(field.getDeclaredName()))
                .findFirst();
    }

    /** Adds the keys of nested records and maps, because a key may be written with dots from any level. */
    private static void addDottedKeys(ObjectNode schema, Class<?> type) {
        ObjectNode keys = schema.withObjectProperty("properties");
        for (SettingProperty property : listVisibleProperties(type)) {
            String name = property.name();
            JsonNode value = removeNone(keys.get(name));
            if (SettingKeys.RECORD_MAPS.contains(name)) {
                schema.withObjectProperty("patternProperties")
                        .set("^" + name + "\\.[^.]+$", value.get("additionalProperties"))
                        .putObject("^" + name + "\\.[^.]+\\..");
            } else if (property.type().isMapLikeType()) {
                schema.withObjectProperty("patternProperties")
                        .set("^" + name + "\\..", value.get("additionalProperties"));
            } else if (property.isGroup()) {
                value.path("properties").forEachEntry((key, member) -> keys.set(name + "." + key, member));
                value.path("patternProperties")
                        .forEachEntry((pattern, member) -> schema.withObjectProperty("patternProperties")
                                .set("^" + name + "\\." + pattern.substring(1), member));
            }
        }
    }

    private static ObjectNode createPropertySchema(SettingProperty property, SchemaGenerationContext context) {
        ObjectNode schema = createValueSchema(property, context);
        if (property.getValueType() == SqlOperation.class) {
            schema = createAnyOfSchema(schema, createRecordSchema(HttpOperation.class, context));
        }
        if (property.getValueType() == ResetStep.class) {
            schema = createAnyOfSchema(schema, createTypeSchema("array").set("items", schema));
        }
        if (property.type().isCollectionLikeType()) {
            schema = createListSchema(schema);
        } else if (property.type().isMapLikeType()) {
            schema = createTypeSchema("object").set("additionalProperties", schema);
        }
        Optional<String> key = SettingKeys.SETTINGS.findKey(property);
        Optional<String> defaultValue = key.map(
                        ScenarioDocument.DEFAULTS.settings().values()::get)
                .map(node -> node.formatValue(false))
                .or(property::findDefault);
        if (defaultValue.isPresent()) {
            schema.put("description", "Default: " + defaultValue.get());
        }
        return key.filter(SettingKeys.SETTINGS::acceptsNone).isPresent() ? allowNone(schema) : schema;
    }

    /** Returns the schema of the value of {@code property}, or of one element if it is a list or a map. */
    private static ObjectNode createValueSchema(SettingProperty property, SchemaGenerationContext context) {
        Class<?> type = property.getValueType();
        if (ScalarType.findType(type, property.parameter()).isPresent()) {
            return createScalarSchema(property);
        }
        if (type == ActorSettings.class) {
            return createAnyOfSchema(
                    createTypeSchema("object")
                            .set("additionalProperties", createTypeSchema("string", "number", "boolean")),
                    createTypeSchema("string"));
        }
        ObjectNode recordSchema = createRecordSchema(type, context);
        return SettingProperty.findShorthand(type)
                .map(shorthand -> createAnyOfSchema(recordSchema, createValueSchema(shorthand, context)))
                .orElse(recordSchema);
    }

    private static ObjectNode createRecordSchema(Class<?> type, SchemaGenerationContext context) {
        return context.createDefinition(context.getTypeContext().resolve(type));
    }

    private static ObjectNode createScalarSchema(SettingProperty property) {
        Class<?> type = property.getValueType();
        if (property.parameter().hasAnnotation(StrategyName.class)) {
            return createEnumSchema(Strategies.listNames());
        }
        // YAML types an unquoted HTTP status or header value as a number or a boolean.
        boolean acceptsAnyScalar =
                property.type().isContainerType() || property.parameter().getDeclaringClass() == ResponseMatcher.class;
        if (acceptsAnyScalar && (type == String.class || type == Secret.class || type == LocatedText.class)) {
            return createTypeSchema("string", "number", "boolean");
        }
        if (type.isEnum()) {
            return createEnumSchema(Arrays.stream(type.getEnumConstants())
                    .map(constant -> (Enum<?>) constant)
                    .map(constant -> constant instanceof RequestTemplate.Method
                            ? constant.name()
                            : Names.toExternalName(constant))
                    .toList());
        }
        return switch (type.getSimpleName()) {
            case "String", "Secret", "Feed", "ScriptFile" -> createTypeSchema("string");
            case "boolean", "Boolean" -> createTypeSchema("boolean");
            case "Duration" -> createTypeSchema("string").put("pattern", "^[0-9_.]+ ?(us|ms|s|m|h)$");
            case "double", "Double" -> createTypeSchema("number", "string").put("pattern", "^[0-9_.]+%?$");
            default -> createTypeSchema("integer", "string").put("pattern", "^[0-9_]+$");
        };
    }

    private static ObjectNode allowNone(ObjectNode value) {
        return createAnyOfSchema(value, createEnumSchema(List.of("none")));
    }

    /** Reverses {@link #allowNone} for the schema of a record or a map. */
    private static JsonNode removeNone(JsonNode schema) {
        return schema.has("anyOf") ? removeNone(schema.get("anyOf").get(0)) : schema;
    }

    /** Returns a schema that accepts an array of {@code item} or a single {@code item}. */
    private static ObjectNode createListSchema(ObjectNode item) {
        return createAnyOfSchema(createTypeSchema("array").set("items", item), item);
    }

    private static ObjectNode createAnyOfSchema(ObjectNode first, ObjectNode second) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        schema.putArray("anyOf").add(first).add(second);
        return schema;
    }

    private static ObjectNode createEnumSchema(List<String> names) {
        return Json.MAPPER.createObjectNode().set("enum", Json.MAPPER.valueToTree(names));
    }

    private static ObjectNode createTypeSchema(String... names) {
        return Json.MAPPER.createObjectNode().set("type", Json.MAPPER.valueToTree(names));
    }
}
