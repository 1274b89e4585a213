package io.lockbench.domain.workload.sql;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A file of SQL statements. A result stores only its path, so {@code text} is then empty. */
public record ScriptFile(@JsonValue String path, String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static ScriptFile fromPath(String path) {
        return new ScriptFile(path, "");
    }
}
