package io.lockbench.adapters;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.workload.order.Hold;
import java.time.Duration;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** The JSON mapping of domain records, for files and HTTP. Values have the same format as in a scenario. */
public final class Json {
    public static final JsonMapper MAPPER = createBuilder(new JsonFactory()).build();

    private Json() {}

    /**
     * Creates a mapper for request bodies. It rejects duplicate keys, unknown properties, floats for integers, and
     * documents longer than {@code maxByteCount}.
     */
    public static JsonMapper createStrictMapper(int maxByteCount) {
        StreamReadConstraints limit =
                StreamReadConstraints.builder().maxDocumentLength(maxByteCount).build();
        return createBuilder(JsonFactory.builder().streamReadConstraints(limit).build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build();
    }

    private static JsonMapper.Builder createBuilder(JsonFactory factory) {
        return JsonMapper.builder(factory)
                .addModule(new SimpleModule()
                        .addSerializer(Settings.class, new ValueSerializer<Settings>() {
                            @Override
                            public void serialize(
                                    Settings value, JsonGenerator generator, SerializationContext context) {
                                context.writeValue(generator, SettingsDocument.fromSettings(value));
                            }
                        })
                        .addDeserializer(Settings.class, new ValueDeserializer<Settings>() {
                            @Override
                            public Settings deserialize(JsonParser parser, DeserializationContext context) {
                                return context.readValue(parser, SettingsDocument.class)
                                        .toSettings();
                            }
                        })
                        .addDeserializer(Origin.class, new OriginDeserializer())
                        .addSerializer(Hold.class, new HoldSerializer())
                        .addDeserializer(Hold.class, new HoldDeserializer())
                        .addSerializer(Duration.class, new DurationSerializer())
                        .addDeserializer(Duration.class, new DurationDeserializer()))
                .addModule(new TextValuesModule())
                .addMixIn(Secret.class, SecretMixIn.class)
                .accessorNaming(new RecordComponentNaming())
                .changeDefaultPropertyInclusion(include -> include.withValueInclusion(JsonInclude.Include.NON_NULL));
    }

    @JsonSerialize(using = ToStringSerializer.class)
    private abstract static class SecretMixIn {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        @SuppressWarnings("unused")
        SecretMixIn(String text) {}
    }

    /** Writes a constant hold as a duration, and a distribution as an object. */
    private static final class HoldSerializer extends ValueSerializer<Hold> {
        @Override
        public void serialize(Hold value, JsonGenerator generator, SerializationContext context) {
            context.writeValue(
                    generator, value.p99() == null ? value.p50() : new Percentiles(value.p50(), value.p99()));
        }
    }

    private static final class HoldDeserializer extends ValueDeserializer<Hold> {
        @Override
        public Hold deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.isExpectedStartObjectToken()) {
                return Hold.of(context.readValue(parser, Duration.class));
            }
            Percentiles percentiles = context.readValue(parser, Percentiles.class);
            return new Hold(percentiles.p50(), percentiles.p99());
        }
    }

    /** An origin is not stored, so it is always absent. */
    private static final class OriginDeserializer extends ValueDeserializer<Origin> {
        @Override
        public Origin deserialize(JsonParser parser, DeserializationContext context) {
            parser.skipChildren();
            return Origin.UNKNOWN;
        }

        @Override
        public Origin getAbsentValue(DeserializationContext context) {
            return Origin.UNKNOWN;
        }
    }

    private record Percentiles(
            @JsonProperty("p50") Duration p50,
            @JsonProperty("p99") Duration p99) {}

    private static final class DurationSerializer extends ValueSerializer<Duration> {
        @Override
        public void serialize(Duration value, JsonGenerator generator, SerializationContext context) {
            generator.writeString(Durations.format(value));
        }
    }

    private static final class DurationDeserializer extends ValueDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) {
            return Durations.parse(parser.getString());
        }
    }
}
