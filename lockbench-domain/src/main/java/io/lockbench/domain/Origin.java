package io.lockbench.domain;

import com.fasterxml.jackson.annotation.JsonIgnoreType;
import org.jspecify.annotations.Nullable;

/**
 * The file and line of a settings record, for errors that are found after parsing. The parser fills a record's
 * {@code origin} component. It is not stored, and does not affect the record's equality.
 */
@JsonIgnoreType
public record Origin(String location) {
    public static final Origin UNKNOWN = new Origin("the scenario");

    public InvalidInputException createError(String problem) {
        return new InvalidInputException(location + ": " + problem);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
