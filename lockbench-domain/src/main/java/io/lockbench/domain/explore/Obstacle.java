package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Why a service cannot be explored.
 *
 * @param operationName empty unless it concerns one operation
 * @param statements for {@code UNSTABLE_STATEMENTS}, the first that differ between two identical runs; empty text if a run had no more
 */
public record Obstacle(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("operation") String operationName,
        @JsonProperty("statements") List<String> statements) {

    /** What was observed. */
    public enum Kind {
        @JsonProperty("no-statements")
        NO_STATEMENTS,
        @JsonProperty("unstable-statements")
        UNSTABLE_STATEMENTS,
        @JsonProperty("tls")
        TLS,
        @JsonProperty("compression")
        COMPRESSION,
        @JsonProperty("unknown-protocol")
        UNKNOWN_PROTOCOL
    }

    public static Obstacle of(Kind kind) {
        return new Obstacle(kind, "", List.of());
    }
}
