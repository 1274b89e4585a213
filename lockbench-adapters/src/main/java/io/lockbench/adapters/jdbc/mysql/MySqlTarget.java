package io.lockbench.adapters.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.SessionScope;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a target's sessions and tables.
 *
 * @param user an account that only the target uses, if it may have one
 * @param database the name of its database or, if {@code isPrefix}, the prefix of its schemas and tables
 */
record MySqlTarget(@Nullable String user, String database, boolean isPrefix) {
    static MySqlTarget of(ServerUrl targetUrl, SessionScope scope) {
        return switch (scope) {
            case SessionScope.Trial trial ->
                new MySqlTarget(
                        targetUrl.user().equals(trial.getName()) ? trial.getName() : null, trial.getName(), true);
            case SessionScope.Account _ -> new MySqlTarget(targetUrl.user(), targetUrl.database(), false);
            case SessionScope.Database _ -> new MySqlTarget(null, targetUrl.database(), false);
        };
    }

    /** Returns a condition on two columns, with {@link #getParameter} as its parameter. */
    String formatCondition(String userColumn, String databaseColumn) {
        if (user != null) {
            return userColumn + " = ?";
        }
        return isPrefix ? "LOCATE(?, " + databaseColumn + ") = 1" : databaseColumn + " = ?";
    }

    String getParameter() {
        return requireNonNullElse(user, database);
    }

    boolean ownsTable(String schema, String table) {
        return isPrefix ? schema.startsWith(database) || table.startsWith(database) : schema.equals(database);
    }
}
