package io.lockbench.adapters.scenario;

import static java.util.Comparator.comparingInt;

import io.lockbench.domain.Default;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Shorthand;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.ClassIntrospector;

/**
 * A component of a settings record, as Jackson introspects it.
 *
 * @param name the component's key in a scenario, such as {@code foreign-key}
 * @param javaName the component's name in Java
 * @param parameter the constructor parameter, which has the component's annotations
 */
record SettingProperty(String name, String javaName, JavaType type, AnnotatedParameter parameter) {
    private static final ClassValue<List<SettingProperty>> PROPERTIES = new ClassValue<>() {
        @Override
        protected List<SettingProperty> computeValue(Class<?> recordClass) {
            JavaType type = SettingsMapper.MAPPER.constructType(recordClass);
            ClassIntrospector introspector =
                    SettingsMapper.MAPPER.deserializationConfig().classIntrospectorInstance();
            return introspector
                    .introspectForDeserialization(type, introspector.introspectClassAnnotations(type))
                    .findProperties()
                    .stream()
                    .filter(property ->
                            property.hasConstructorParameter() && property.getRawPrimaryType() != Origin.class)
                    .map(property -> new SettingProperty(
                            property.getName(),
                            property.getInternalName(),
                            property.getPrimaryType(),
                            property.getConstructorParameter()))
                    .sorted(comparingInt(property -> property.parameter().getIndex()))
                    .toList();
        }
    };

    /** Returns the properties of {@code recordClass} in declaration order. */
    static List<SettingProperty> listProperties(Class<?> recordClass) {
        return PROPERTIES.get(recordClass);
    }

    /** Returns the {@link Shorthand} component of {@code type}, if it is a record that has one. */
    static Optional<SettingProperty> findShorthand(Class<?> type) {
        if (!type.isRecord()) {
            return Optional.empty();
        }
        return listProperties(type).stream()
                .filter(property -> property.parameter().hasAnnotation(Shorthand.class))
                .findFirst();
    }

    Class<?> getRawType() {
        return type.getRawClass();
    }

    /** Returns the type of a list's items or of a map's values, or else the property's own type. */
    Class<?> getValueType() {
        return (type.isContainerType() ? type.getContentType() : type).getRawClass();
    }

    /** Returns whether this is a record whose components are separate settings, each with its own dotted key. */
    boolean isGroup() {
        return type.isRecordType()
                && ScalarType.findType(getRawType(), parameter).isEmpty()
                && findShorthand(getRawType()).isEmpty();
    }

    /** Uses reflection, because Jackson does not introspect type-use annotations. */
    boolean isNullable() {
        return parameter
                .getDeclaringClass()
                .getRecordComponents()[parameter.getIndex()]
                .getAnnotatedType()
                .isAnnotationPresent(Nullable.class);
    }

    /** Returns the value of the {@link Default} annotation. */
    Optional<String> findDefault() {
        return Optional.ofNullable(parameter.getAnnotation(Default.class)).map(Default::value);
    }
}
