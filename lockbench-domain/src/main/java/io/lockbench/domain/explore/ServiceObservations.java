package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was learnt about a service from its traffic.
 *
 * @param guesses the assumed waits, each of which may exclude schedules
 * @param obstacle null unless the service cannot be explored
 */
public record ServiceObservations(
        @JsonProperty("serialTraces") List<SerialTrace> serialTraces,
        @JsonProperty("guesses") List<Guess> guesses,
        @JsonProperty("obstacle") @Nullable Obstacle obstacle) {

    /**
     * The statements of one operation when it runs alone, with BEGIN where a transaction starts.
     *
     * @param connectionMillis the time in its transactions, and in its statements outside any
     */
    public record SerialTrace(
            @JsonProperty("operation") String operationName,
            @JsonProperty("statements") List<String> statements,
            @JsonProperty("connectionMillis") double connectionMillis) {}

    /**
     * An actor was made to yield, although no server showed it waiting.
     *
     * @param statement without its literals; empty for the start of the request
     */
    public record Guess(
            @JsonProperty("kind") Kind kind,
            @JsonProperty("operation") String operationName,
            @JsonProperty("statement") String statement) {

        /** What the actor did. */
        public enum Kind {
            /** It sent nothing after the statement. */
            @JsonProperty("silent")
            SILENT,
            /** It repeated the statement. */
            @JsonProperty("spinning")
            SPINNING,
            /** The statement was behind another actor's, on one connection. */
            @JsonProperty("shared-connection")
            SHARED_CONNECTION
        }
    }
}
