package io.lockbench.adapters.jdbc.mysql;

import static io.lockbench.adapters.jdbc.mysql.MySqlTable.formatSchemaFilter;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.RowMapper;

/** Queries on the tables of a service's database. */
final class MySqlCatalog {
    /** SHOW CREATE TABLE is not used, because its text can differ for the same definition. */
    private static final List<String> DEFINITION_QUERIES = List.of("""
            SELECT table_schema, table_name, column_name, column_type, is_nullable, extra, collation_name
            FROM information_schema.columns WHERE %s ORDER BY ordinal_position""", """
            SELECT table_schema, table_name, index_name, non_unique, column_name
            FROM information_schema.statistics WHERE %s ORDER BY index_name, seq_in_index""", """
            SELECT table_schema, table_name, constraint_type
            FROM information_schema.table_constraints WHERE %s ORDER BY constraint_type""", """
            SELECT table_schema, table_name, partition_name
            FROM information_schema.partitions WHERE %s ORDER BY partition_name""", """
            SELECT * FROM (SELECT trigger_schema AS table_schema, event_object_table, trigger_name
                FROM information_schema.triggers) AS t WHERE %s ORDER BY trigger_name""");

    private MySqlCatalog() {}

    /** Groups the rows of {@code sql} by the quoted name of the schema and table in its first two columns. */
    static <T> Map<String, List<T>> queryByTable(PooledConnection connection, String sql, RowMapper<T> mapper) {
        return connection
                .queryRows(
                        sql,
                        (row, index) -> Map.entry(
                                MySqlTable.quoteName(row.getString(1), row.getString(2)), mapper.mapRow(row, index)))
                .stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    static Map<String, List<String>> readDefinitions(PooledConnection connection, String database) {
        Map<String, List<String>> definitions = new HashMap<>();
        String schemaPrefix = "`" + database + "`.";
        for (String query : DEFINITION_QUERIES) {
            queryByTable(
                            connection,
                            query.formatted(formatSchemaFilter("table_schema", database)),
                            new ColumnMapRowMapper())
                    .forEach((table, rows) -> rows.forEach(row -> definitions
                            .computeIfAbsent("table " + table.replace(schemaPrefix, ""), _ -> new ArrayList<>())
                            .add(row.toString())));
        }
        return definitions;
    }

    /** Returns, for each table, the tables that a foreign key action writes when it is written. */
    static Map<String, List<String>> readCascades(PooledConnection connection, String database) {
        return queryByTable(
                connection,
                """
                SELECT unique_constraint_schema, referenced_table_name, constraint_schema, table_name
                FROM information_schema.referential_constraints
                WHERE %s AND (update_rule IN ('CASCADE', 'SET NULL') OR delete_rule IN ('CASCADE', 'SET NULL'))""".formatted(formatSchemaFilter("constraint_schema", database)),
                (row, _) -> MySqlTable.quoteName(row.getString(3), row.getString(4)));
    }

    /** Returns the next AUTO_INCREMENT value of each table that has one. */
    static Map<String, List<String>> readAutoIncrements(PooledConnection connection, String database) {
        return queryByTable(
                connection, """
                SELECT table_schema, table_name, auto_increment FROM information_schema.tables
                WHERE %s AND auto_increment IS NOT NULL""".formatted(formatSchemaFilter("table_schema", database)), (row, _) -> row.getString(3));
    }

    /** Returns {@code tableNames}, and the tables that their foreign key actions can write. */
    static List<String> addCascadedTables(List<String> tableNames, Map<String, List<String>> cascades) {
        List<String> names = new ArrayList<>(tableNames);
        for (int index = 0; index < names.size(); index++) {
            for (String child : cascades.getOrDefault(names.get(index), List.of())) {
                if (!names.contains(child)) {
                    names.add(child);
                }
            }
        }
        return names;
    }
}
