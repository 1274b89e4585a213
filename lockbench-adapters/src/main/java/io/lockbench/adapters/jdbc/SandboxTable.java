package io.lockbench.adapters.jdbc;

import java.util.List;

/**
 * A table that a scenario's setup has created.
 *
 * @param label its name in reports, qualified only outside the shared schema
 * @param quotedName qualified
 * @param selectList one expression for each of {@code columnNames}
 */
public record SandboxTable(String label, String quotedName, List<String> columnNames, String selectList) {}
