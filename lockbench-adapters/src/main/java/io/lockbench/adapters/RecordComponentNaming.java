package io.lockbench.adapters;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.AccessorNamingStrategy;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedField;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.DefaultAccessorNamingStrategy;

/** Limits a record's implicit JSON properties to its components, so that adding a getter cannot change a format. */
public final class RecordComponentNaming extends DefaultAccessorNamingStrategy.Provider {
    private static final long serialVersionUID = 1;

    @Override
    public AccessorNamingStrategy forRecord(MapperConfig<?> config, AnnotatedClass recordClass) {
        return new AccessorNamingStrategy.Base() {
            @Override
            public @Nullable String findNameForRegularGetter(AnnotatedMethod method, String name) {
                boolean isComponent = Arrays.stream(recordClass.getRawType().getRecordComponents())
                        .anyMatch(component -> component.getName().equals(name));
                return isComponent ? name : null;
            }

            @Override
            public String modifyFieldName(AnnotatedField field, String name) {
                return name;
            }
        };
    }
}
