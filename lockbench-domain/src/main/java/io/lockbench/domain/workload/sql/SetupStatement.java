package io.lockbench.domain.workload.sql;

import io.lockbench.domain.Origin;

/** One statement of a setup script, with the file and line that an error names. */
public record SetupStatement(SqlStatement statement, Origin origin) {}
