package io.lockbench.adapters.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.jdbc.CheckContext;
import io.lockbench.adapters.jdbc.CheckSyntax;
import io.lockbench.adapters.jdbc.HistoryColumn;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Keeps the history in user variables, which need no privilege. A query cannot open a temporary table twice. */
final class MySqlChecks implements CheckSyntax {

    /** The longest text that the server can index when it materializes the history. */
    private static final int MAX_VARCHAR_LENGTH = 700;

    /** With the defaults, a large history spills to disk, and a join's time grows faster than its rows. */
    @Override
    public List<String> listPlannerSettings(int chunkCount) {
        return chunkCount == 1
                ? List.of()
                : List.of("SET SESSION tmp_table_size = %1$s, max_heap_table_size = %1$s, join_buffer_size = %2$s"
                        .formatted(512 << 20, 64 << 20));
    }

    @Override
    public String formatStoreChunk(int chunkIndex) {
        return "SET @lockbench_history_%s = ?".formatted(chunkIndex);
    }

    @Override
    public String encodeChunk(String chunk) {
        return chunk;
    }

    /** A column of long digit strings is text if the query compares it with text, so that the comparison is exact. */
    @Override
    public ParameterizedStatement compileCheck(CheckContext context) throws SQLException {
        String sql = context.check().getSql();
        List<HistoryColumn> columns = context.columns();
        ParameterizedStatement numeric =
                context.createStatement(sql, formatSelectChunks(context.chunkCount(), columns));
        if (columns.stream().noneMatch(HistoryColumn::hasLongNumbers)) {
            return numeric;
        }
        String plan = context.explainQuery(numeric.withPrefix("EXPLAIN FORMAT=JSON "));
        List<HistoryColumn> exactColumns = columns.stream()
                .map(column ->
                        column.hasLongNumbers() && isComparedAsDouble(plan, column) ? column.toTextColumn() : column)
                .toList();
        return context.createStatement(sql, formatSelectChunks(context.chunkCount(), exactColumns));
    }

    private static String formatSelectChunks(int chunkCount, List<HistoryColumn> columns) {
        String definitions = IntStream.range(0, columns.size())
                .mapToObj(index -> "`%s` %s PATH '$[%s]'"
                        .formatted(columns.get(index).getName(), formatType(columns.get(index)), index))
                .collect(joining(", "));
        // The LIMIT makes the server materialize and index even one chunk, instead of parsing it for each row of a
        // join.
        return IntStream.range(0, chunkCount)
                .mapToObj(index -> "SELECT * FROM JSON_TABLE(@lockbench_history_%s, '$[*]' COLUMNS (%s)) AS chunk"
                        .formatted(index, definitions))
                .collect(joining(" UNION ALL ", "(", " LIMIT " + HistoryRows.MAX_ROW_COUNT + ")"));
    }

    /** A binary collation can be compared with any other, and keeps values that differ only in case distinct. */
    private static String formatType(HistoryColumn column) {
        if (column.isNumeric()) {
            return column.fitsBigint() ? "BIGINT" : "DECIMAL(65, %s)".formatted(column.getMaxScale());
        }
        return (column.getMaxLength() <= MAX_VARCHAR_LENGTH
                        ? "VARCHAR(%s)".formatted(column.getMaxLength())
                        : "LONGTEXT")
                + " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
    }

    private static boolean isComparedAsDouble(String plan, HistoryColumn column) {
        return Pattern.compile("(?i)\\b" + Pattern.quote(column.getName()) + "`? as double\\)")
                .matcher(plan)
                .find();
    }
}
