package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One item of a {@code setup}: any number of statements, inline or in a file. */
public record SetupItem(
        @JsonProperty("sql") @Shorthand @Nullable String sql,
        @JsonProperty("file") @Nullable ScriptFile file,
        @JsonProperty("origin") Origin origin)
        implements Validatable {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static SetupItem of(String sql) {
        return new SetupItem(sql, null, Origin.UNKNOWN);
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                (sql == null) == (file == null), "a setup item", "is SQL text, or {file: schema.sql}");
    }

    public String getText() {
        return file != null ? file.text() : requireNonNull(sql);
    }

    /** Throws {@link InvalidInputException}, with the file and line, for text that is not SQL. */
    List<SetupStatement> parseStatements(DatabaseEngine engine) {
        // The decoder substitutes this character for invalid bytes.
        int invalidIndex = file == null ? -1 : file.text().indexOf('\uFFFD');
        if (invalidIndex >= 0) {
            throw locateLine(SqlScanner.getLineNumber(getText(), invalidIndex))
                    .createError(
                            "the file is not valid UTF-8. Save it as UTF-8, and dump binary columns with --hex-blob");
        }
        try {
            return SqlStatement.splitScript(getText(), engine).stream()
                    .map(statement -> new SetupStatement(statement, locateLine(statement.getLineNumber())))
                    .toList();
        } catch (SqlSyntaxException e) {
            throw locateLine(e.getLineNumber()).createError(String.valueOf(e.getMessage()));
        }
    }

    private Origin locateLine(int lineNumber) {
        return file == null ? origin : new Origin(file.path() + ":" + lineNumber);
    }

    @JsonValue
    Object toJson() {
        return file != null ? Map.of("file", file) : getText();
    }
}
