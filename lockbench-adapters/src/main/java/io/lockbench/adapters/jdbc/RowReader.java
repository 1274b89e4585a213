package io.lockbench.adapters.jdbc;

import io.lockbench.domain.Formats;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.workload.sql.SqlLiterals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads whole tables, to compare them with their initial rows. */
final class RowReader {
    /** Each schedule reads and restores every row of a table that is written. */
    static final int MAX_ROW_COUNT = 250_000;

    /** How often each row occurs. A row is its values as literals. */
    record Rows(SandboxTable table, Map<List<String>, Integer> counts) {
        private static final int ROW_OVERHEAD_BYTES = 40;
        private static final int SPARE_ROW_COUNT = 4;

        /** Returns the space for two versions of each row, and a few more. */
        long estimateByteCount() {
            int maxLength = counts.keySet().stream()
                    .mapToInt(row -> row.stream()
                            .mapToInt(value -> value.length() + Long.BYTES)
                            .sum())
                    .max()
                    .orElse(0);
            return (2L * counts.values().stream().mapToInt(count -> count).sum() + SPARE_ROW_COUNT)
                    * (maxLength + ROW_OVERHEAD_BYTES);
        }
    }

    private RowReader() {}

    /** {@code quotedSource} is the table, or a copy of it. */
    static Rows readRows(PooledConnection connection, SandboxTable table, String quotedSource) {
        JdbcDriver driver = connection.getDialect().getDriver();
        String query = "SELECT %s FROM %s LIMIT %s".formatted(table.selectList(), quotedSource, MAX_ROW_COUNT + 1);
        return connection.executeQuery(query, rows -> {
            Map<List<String>, Integer> counts = new LinkedHashMap<>();
            for (int rowCount = 0; rows.next(); rowCount++) {
                if (rowCount == MAX_ROW_COUNT) {
                    throw new InvalidInputException(
                            "explore restores %s for every schedule, so it may have at most %s rows. Delete the rows that the actors do not need, in explore.setup"
                                    .formatted(table.label(), Formats.formatCount(MAX_ROW_COUNT)));
                }
                List<String> row = new ArrayList<>(table.columnNames().size());
                for (int column = 1; column <= table.columnNames().size(); column++) {
                    row.add(SqlLiterals.formatLiteral(driver.readValue(rows, column)));
                }
                counts.merge(row, 1, Integer::sum);
            }
            return new Rows(table, counts);
        });
    }

    static RowChanges computeChanges(Collection<Rows> initialTables, Collection<Rows> currentTables) {
        Map<RowChanges.Row, Integer> changes = new LinkedHashMap<>();
        addMissingRows(initialTables, currentTables, -1, changes);
        addMissingRows(currentTables, initialTables, 1, changes);
        return new RowChanges(changes);
    }

    private static void addMissingRows(
            Collection<Rows> tables, Collection<Rows> otherTables, int sign, Map<RowChanges.Row, Integer> changes) {
        for (Rows rows : tables) {
            Map<List<String>, Integer> otherCounts = otherTables.stream()
                    .filter(other -> other.table().equals(rows.table()))
                    .map(Rows::counts)
                    .findFirst()
                    .orElse(Map.of());
            rows.counts().forEach((row, count) -> {
                int extraCount = count - otherCounts.getOrDefault(row, 0);
                if (extraCount > 0) {
                    Map<String, String> values = new LinkedHashMap<>();
                    IntStream.range(0, row.size())
                            .forEach(index ->
                                    values.put(rows.table().columnNames().get(index), row.get(index)));
                    changes.merge(new RowChanges.Row(rows.table().label(), values), sign * extraCount, Integer::sum);
                }
            });
        }
    }
}
