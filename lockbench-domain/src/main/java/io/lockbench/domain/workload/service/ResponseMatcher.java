package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@link Outcomes}. A response must meet all of its conditions.
 *
 * @param value the short form: an HTTP status, or a value of the field that {@link Outcomes#json} names
 * @param header the header in which {@code contains} is searched, instead of the body
 * @param expectedValue the value of the field at {@code json}
 */
public record ResponseMatcher(
        @JsonProperty("value") @Shorthand @Nullable String value,
        @JsonProperty("status") @Nullable Integer status,
        @JsonProperty("header") @Nullable String header,
        @JsonProperty("contains") @Nullable String contains,
        @JsonProperty("json") @Nullable String json,
        @JsonProperty("equals") @Nullable String expectedValue)
        implements Validatable {

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static ResponseMatcher of(String value) {
        return new ResponseMatcher(value, null, null, null, null, null);
    }

    public static List<ResponseMatcher> listOf(String... values) {
        return Stream.of(values).map(ResponseMatcher::of).toList();
    }

    @Override
    public void validateSettings() {
        if ((value == null) == getConditions().isEmpty() || (json == null) != (expectedValue == null)) {
            throw new InvalidInputException(
                    "an outcome is a status, or any of status, contains, and json with equals, as in {json: /state, equals: DONE}");
        }
        InvalidSettingException.rejectIf(
                header != null && contains == null,
                "header",
                "needs contains, as in {header: Location, contains: /orders/}");
        InvalidSettingException.checkRange("status", status, 200, 599);
        Template.checkPointer(json);
    }

    private Map<String, Object> getConditions() {
        Map<String, Object> conditions = new LinkedHashMap<>();
        Optional.ofNullable(status).ifPresent(code -> conditions.put("status", code));
        Optional.ofNullable(header).ifPresent(name -> conditions.put("header", name));
        Optional.ofNullable(contains).ifPresent(text -> conditions.put("contains", text));
        Optional.ofNullable(json).ifPresent(pointer -> conditions.put("json", pointer));
        Optional.ofNullable(expectedValue).ifPresent(text -> conditions.put("equals", text));
        return conditions;
    }

    @JsonValue
    Object toJson() {
        return value != null ? value : getConditions();
    }
}
