package io.lockbench.adapters;

import io.lockbench.domain.LocatedText;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.operation.ErrorInfo;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Maps the types whose JSON form is one string. */
final class TextValuesModule extends SimpleModule {
    TextValuesModule() {
        addTextForm(Counterexample.class, TrialFormatter::formatCounterexample, Counterexample.Stored::new);
        addTextForm(Invalidation.class, TrialFormatter::formatInvalidation, Invalidation.Stored::new);
        addTextForm(LocatedText.class, LocatedText::text, LocatedText::of);
        addTextForm(ErrorInfo.class, ErrorInfo::toMessage, ErrorMessages::parseMessage);
    }

    private <T> void addTextForm(Class<T> type, Function<T, String> formatter, Function<String, T> parser) {
        addSerializer(type, new ValueSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator generator, SerializationContext context) {
                generator.writeString(formatter.apply(value));
            }
        });
        addDeserializer(type, new ValueDeserializer<T>() {
            @Override
            public T deserialize(JsonParser input, DeserializationContext context) {
                return parser.apply(context.readValue(input, String.class));
            }
        });
    }
}
