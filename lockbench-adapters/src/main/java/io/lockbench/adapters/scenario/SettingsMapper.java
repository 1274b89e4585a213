package io.lockbench.adapters.scenario;

import io.lockbench.adapters.RecordComponentNaming;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.sql.ScriptFile;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The Jackson mapping of a {@link SettingsTree}: kebab-case keys, {@link ScalarType} syntax, and validation. */
final class SettingsMapper {
    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .enable(MapperFeature.ALLOW_EXPLICIT_PROPERTY_RENAMING)
            .accessorNaming(new RecordComponentNaming())
            .annotationIntrospector(new ScalarIntrospector())
            .addModule(new SimpleModule().setDeserializerModifier(new ValidationModifier()))
            .build();

    private SettingsMapper() {}

    /** Selects the deserializer of each scalar component, list item and map value. */
    private static final class ScalarIntrospector extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        /** Binds the {@link Origin}, which a stored result omits. */
        @Override
        public Boolean isIgnorableType(MapperConfig<?> config, AnnotatedClass type) {
            return false;
        }

        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated setting) {
            return setting instanceof AnnotatedParameter parameter && parameter.getDeclaringClass() != Origin.class
                    ? findScalarDeserializer(setting.getRawType(), setting)
                    : null;
        }

        @Override
        public @Nullable Object findContentDeserializer(MapperConfig<?> config, Annotated setting) {
            return setting instanceof AnnotatedParameter && setting.getType().isContainerType()
                    ? findScalarDeserializer(setting.getType().getContentType().getRawClass(), setting)
                    : null;
        }

        private static @Nullable ScalarDeserializer findScalarDeserializer(Class<?> type, Annotated setting) {
            return ScalarType.findType(type, setting)
                    .map(syntax -> new ScalarDeserializer(syntax, type))
                    .orElse(null);
        }
    }

    private static final class ScalarDeserializer extends ValueDeserializer<Object> {
        private final ScalarType<?> type;
        private final Class<?> valueClass;

        ScalarDeserializer(ScalarType<?> type, Class<?> valueClass) {
            this.type = type;
            this.valueClass = valueClass;
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            SettingsTree tree = (SettingsTree) context.getAttribute(SettingsTree.class);
            JsonPointer pointer = parser.streamReadContext().pathAsPointer();
            Object value = type.parseText(tree.getKey(pointer), parser.getString());
            if (valueClass == LocatedText.class) {
                return new LocatedText((String) value, tree.getOrigin(pointer));
            }
            ScenarioFiles files = (ScenarioFiles) context.getAttribute(ScenarioFiles.class);
            if (valueClass == Feed.class) {
                return files.readFeed((String) value);
            }
            return valueClass == ScriptFile.class ? files.readScript((String) value) : value;
        }
    }

    private static final class ValidationModifier extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> deserializer) {
            return Validatable.class.isAssignableFrom(bean.getBeanClass())
                    ? new ValidatingDeserializer(deserializer)
                    : deserializer;
        }
    }

    private static final class ValidatingDeserializer extends DelegatingDeserializer {
        ValidatingDeserializer(ValueDeserializer<?> delegate) {
            super(delegate);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
            return new ValidatingDeserializer(delegate);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            Validatable settings = (Validatable) super.deserialize(parser, context);
            settings.validateSettings();
            return settings;
        }
    }
}
