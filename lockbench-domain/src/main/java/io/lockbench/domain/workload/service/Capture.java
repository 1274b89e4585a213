package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Extracts a value from a response: by JSON Pointer, or by regular expression from the body or a header. */
public record Capture(
        @JsonProperty("json") @Shorthand @Nullable String json,
        @JsonProperty("regex") @Nullable String regex,
        @JsonProperty("header") @Nullable String header)
        implements Validatable {
    @Override
    public void validateSettings() {
        if ((json == null) == (regex == null && header == null)) {
            throw new InvalidInputException(
                    "a capture is a JSON Pointer, {regex: PATTERN}, {header: NAME}, or a header with a regex");
        }
        Template.checkPointer(json);
        if (regex != null) {
            try {
                Pattern.compile(regex);
            } catch (PatternSyntaxException e) {
                throw new InvalidSettingException(
                        "regex",
                        "is not a valid regular expression: %s at index %s"
                                .formatted(e.getDescription(), e.getIndex()));
            }
        }
    }
}
