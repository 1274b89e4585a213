package io.lockbench.domain.workload.sql;

import java.util.Optional;

/** Adapts the statements of a setup, which may be a dump, to the run's own schema and account. */
interface SetupAdapter {
    /** Returns the name of the database that {@code statement} selects, creates, alters or drops. */
    Optional<String> findDatabaseName(SqlStatement statement);

    /** Is called for each statement in order. Returns empty for a statement to skip. */
    Optional<SqlStatement> adaptStatement(SqlStatement statement);
}
