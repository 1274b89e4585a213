package io.lockbench.domain.activity;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A lock that a session holds or requests.
 *
 * @param shared whether other sessions can hold it in the same mode
 * @param table the table's name without its schema; null if the lock has none or the server does not show it
 * @param index the index of a row or gap lock, if the server shows it
 */
public record DatabaseLock(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("shared") boolean shared,
        @JsonProperty("table") @Nullable String table,
        @JsonProperty("index") @Nullable String index) {

    /** What a lock covers. */
    public enum Kind {
        /** A row, or the key of an uncommitted insert. */
        @JsonProperty("row")
        ROW,
        /** The gap between two index entries, which blocks inserts. */
        @JsonProperty("gap")
        GAP,
        /** A whole table: MySQL's metadata lock, or PostgreSQL's relation lock. */
        @JsonProperty("table")
        TABLE,
        /** {@code GET_LOCK}, or an advisory lock. */
        @JsonProperty("named")
        NAMED,
        @JsonProperty("other")
        OTHER
    }
}
