package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import org.jspecify.annotations.Nullable;

/**
 * The response to a read of one product.
 *
 * @param totalNanos the server-side time, or 0 if it is unknown
 * @param error the error message, or null if the read succeeded
 */
@JsonRootName("Reading")
public record ReadResult(
        @JsonProperty("quantity") long quantity,
        @JsonProperty("connectionNanos") long connectionNanos,
        @JsonProperty("totalNanos") long totalNanos,
        @JsonProperty("error") @Nullable String error) {
    public static ReadResult of(long quantity) {
        return new ReadResult(quantity, 0, 0, null);
    }

    public static ReadResult createFailed(String error) {
        return new ReadResult(0, 0, 0, error);
    }
}
