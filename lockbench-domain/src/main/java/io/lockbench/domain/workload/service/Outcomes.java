package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.LiteralNone;
import io.lockbench.domain.Validatable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Maps write responses to outcomes. Each entry is an HTTP status or, for a response that has the JSON field, that
 * field's value.
 *
 * @param failed responses that guarantee that the order is not stored
 * @param json a JSON Pointer to the field
 */
public record Outcomes(
        @JsonProperty("placed") @LiteralNone List<ResponseMatcher> placed,
        @JsonProperty("soldOut") @LiteralNone List<ResponseMatcher> soldOut,

        @JsonProperty("rejected") @LiteralNone @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<ResponseMatcher> rejected,

        @JsonProperty("failed") @LiteralNone List<ResponseMatcher> failed,
        @JsonProperty("json") @Nullable String json)
        implements Validatable {

    static final String STATUS_PATTERN = "[2-5]\\d\\d";

    public Outcomes {
        rejected = requireNonNullElse(rejected, List.of());
    }

    @Override
    public void validateSettings() {
        Template.checkPointer(json);

        Set<ResponseMatcher> listedValues = new HashSet<>();
        for (var category : List.of(
                Map.entry("placed", placed),
                Map.entry("sold-out", soldOut),
                Map.entry("rejected", rejected),
                Map.entry("failed", failed))) {
            for (ResponseMatcher matcher : category.getValue()) {
                String responseValue = matcher.value();
                InvalidSettingException.rejectIf(
                        !listedValues.add(matcher),
                        category.getKey(),
                        "lists " + matcher.toJson() + ", which is already listed");
                InvalidSettingException.rejectIf(
                        json == null && responseValue != null && !responseValue.matches(STATUS_PATTERN),
                        category.getKey(),
                        "lists '%s', which is not an HTTP status. To match a field's value, set json to its JSON Pointer"
                                .formatted(responseValue));
            }
        }
    }

    /** Returns whether an entry of {@code matchers} tests more than the status. */
    boolean readsContent(List<ResponseMatcher> matchers) {
        return matchers.stream()
                .anyMatch(matcher ->
                        matcher.value() == null ? matcher.contains() != null || matcher.json() != null : json != null);
    }
}
