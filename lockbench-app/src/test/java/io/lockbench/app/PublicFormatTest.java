package io.lockbench.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.lockbench.adapters.Json;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.adapters.http.OrderRequest;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.Interleaving;
import io.lockbench.domain.explore.Trace;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.sql.ScriptFile;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestMapping;

/** No key of {@code result.json}, a scenario, an API body or k6's output may depend on a Java name. */
class PublicFormatTest {
    /** These have a serializer of their own, or are not stored. */
    private static final Set<Class<?>> CUSTOM_TYPES = Set.of(
            Secret.class,
            LocatedText.class,
            ErrorInfo.class,
            Settings.class,
            Feed.class,
            ScriptFile.class,
            Origin.class,
            Interleaving.class,
            Trace.class);

    record Unannotated(int count) {
        public int getDoubleCount() {
            return 2 * count;
        }
    }

    private static List<String> findImplicitKeys(Stream<? extends Type> roots) {
        Set<Class<?>> types = new HashSet<>();
        roots.forEach(root -> collectTypes(root, types));
        return types.stream()
                .flatMap(PublicFormatTest::listImplicitKeys)
                .sorted()
                .toList();
    }

    private static void collectTypes(Type type, Set<Class<?>> types) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> collectTypes(argument, types));
        } else if (type instanceof Class<?> plain
                && plain.getName().startsWith("io.lockbench.")
                && !CUSTOM_TYPES.contains(plain)
                && types.add(plain)
                && plain.isRecord()) {
            Stream.of(plain.getRecordComponents())
                    .map(RecordComponent::getGenericType)
                    .forEach(component -> collectTypes(component, types));
        }
    }

    private static Stream<String> listImplicitKeys(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> field.isEnumConstant() || (type.isRecord() && isInstanceField(field)))
                .filter(field ->
                        !field.isAnnotationPresent(JsonProperty.class) && !field.isAnnotationPresent(JsonIgnore.class))
                .map(field -> type.getName() + "#" + field.getName());
    }

    private static boolean isInstanceField(Field field) {
        return !field.accessFlags().contains(AccessFlag.STATIC);
    }

    @Test
    void everyPublicKeyIsExplicit() {
        List<Class<?>> classes = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.lockbench.app.web", "io.lockbench.adapters.k6")
                        .stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .toList();
        Stream<Type> responseTypes = classes.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> AnnotatedElementUtils.hasAnnotation(method, RequestMapping.class))
                .map(Method::getGenericReturnType);
        Stream<Class<?>> k6Types = classes.stream()
                .filter(type -> type.isRecord() && type.getPackageName().endsWith(".k6"))
                // These hold a line of the input or its parsed tokens, and are not mapped to JSON.
                .filter(type ->
                        !Set.of("Line", "Point", "DecodedPoint", "NumberedItem").contains(type.getSimpleName()));

        assertThat(findImplicitKeys(Stream.of(
                                responseTypes,
                                k6Types,
                                Stream.of(
                                        Result.class,
                                        SettingsDocument.class,
                                        OrderRequest.class,
                                        PoolCounts.class,
                                        Status.class))
                        .flatMap(types -> types)))
                .isEmpty();
    }

    @Test
    void findsImplicitKey() {
        assertThat(findImplicitKeys(Stream.of(Unannotated.class))).hasSize(1);
    }

    @Test
    void getterIsNotWritten() {
        assertThat(Json.MAPPER.writeValueAsString(new Unannotated(1))).isEqualTo("{\"count\":1}");
    }
}
