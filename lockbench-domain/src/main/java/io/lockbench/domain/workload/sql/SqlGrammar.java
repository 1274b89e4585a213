package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.Optional;

/** What LockBench must know of an engine's SQL to split, validate and classify a user's statements. */
sealed interface SqlGrammar permits MySqlGrammar, PostgreSqlGrammar {
    static SqlGrammar of(DatabaseEngine engine) {
        return switch (engine) {
            case MYSQL -> new MySqlGrammar();
            case POSTGRESQL -> new PostgreSqlGrammar();
        };
    }

    SqlScanner createScanner(String sql);

    /** Returns whether only the server can determine the end of the statement that starts with {@code prefix}. */
    boolean includesRestOfScript(SqlStatement prefix);

    /** Returns whether a statement can start with {@code keyword}, which is in lower case. */
    boolean isFirstKeyword(String keyword);

    /** Returns the first positional placeholder, such as {@code ?}. */
    Optional<String> findPlaceholder(SqlStatement statement);

    /** Throws {@link InvalidInputException} for a step that takes over the transaction or the schema. */
    void checkStep(SqlStatement statement);

    /** Returns whether {@code statement} changes an account, which an account can do to itself with no privilege. */
    boolean altersAccount(SqlStatement statement);

    StatementKind classifyStatement(SqlStatement statement);

    /** Returns whether {@code text} mentions a function that takes a session-level lock, even inside a string. */
    boolean mentionsSessionLock(String text);

    /** Returns an adapter for one pass over a scenario's setup. */
    SetupAdapter createSetupAdapter();
}
