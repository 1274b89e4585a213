package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.sql.BinaryValue;
import io.lockbench.domain.workload.sql.OpaqueValue;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.SqlStatement;
import io.lockbench.domain.workload.sql.TemporalValue;
import io.lockbench.domain.workload.sql.TypedValue;
import io.lockbench.domain.workload.sql.Variables;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds and executes user-supplied statements, and reads their results. */
final class UserStatements {
    private static final int MAX_ROW_COUNT = 1_000;
    static final String SAVEPOINT = "SAVEPOINT lockbench_step";

    private UserStatements() {}

    /**
     * Executes the statement, and sets the variable {@code rows} and one variable per column of the first row. The
     * column variables are NULL if the result is empty. Returns {@code rows}.
     */
    static int executeStep(PooledConnection connection, ParameterizedStatement parsed, Variables variables)
            throws SQLException {
        try (PreparedStatement statement = prepareStep(connection, formatSql(parsed, variables), parsed, variables)) {
            connection.executeWithDeadline(statement, statement::execute);
            return readResult(connection, statement, variables);
        }
    }

    /** Like {@link #executeStep}, inside a savepoint and in the same round trip. An error leaves the savepoint set. */
    static int executeInSavepoint(PooledConnection connection, ParameterizedStatement parsed, Variables variables)
            throws SQLException {
        String step = formatSql(parsed, variables);
        String sql = SAVEPOINT + "; " + step + "; RELEASE " + SAVEPOINT
                + ReportedText.formatStepComment(step, connection.getDialect().getEngine());
        try (PreparedStatement statement = prepareStep(connection, sql, parsed, variables)) {
            connection.executeWithDeadline(statement, statement::execute);
            statement.getMoreResults();
            return readResult(connection, statement, variables);
        }
    }

    private static PreparedStatement prepareStep(
            PooledConnection connection, String sql, ParameterizedStatement parsed, Variables variables)
            throws SQLException {
        PreparedStatement statement = connection.getConnection().prepareStatement(sql);
        bindParameters(connection, statement, parsed, variables);
        if (!connection.preparesWithLiterals() || parsed.parameterNames().isEmpty()) {
            return statement;
        }
        try (statement) {
            return connection.getConnection().prepareStatement(statement.toString());
        }
    }

    /** Undoes a failed {@link #executeInSavepoint}. */
    static void rollBackToSavepoint(PooledConnection connection) {
        connection.executeStatement("ROLLBACK TO " + SAVEPOINT + "; RELEASE " + SAVEPOINT);
    }

    private static int readResult(PooledConnection connection, Statement statement, Variables variables)
            throws SQLException {
        ResultSet rows = statement.getResultSet();
        int rowCount = rows == null ? statement.getUpdateCount() : readRows(connection, rows, variables);
        variables.setBuiltIn(Variables.ROW_COUNT, rowCount);
        return rowCount;
    }

    private static int readRows(PooledConnection connection, ResultSet rows, Variables variables) throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        int rowCount = rows.next() ? 1 : 0;
        List<Variables.Column> firstRow = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            firstRow.add(new Variables.Column(
                    columns.getColumnLabel(column),
                    rowCount == 0 ? null : connection.getDialect().getDriver().readValue(rows, column)));
        }
        variables.setColumns(firstRow);
        while (rows.next()) {
            rowCount++;
        }
        return rowCount;
    }

    /** Returns at most {@link #MAX_ROW_COUNT} rows, each as a map from column label to value. */
    static List<Map<String, @Nullable Object>> queryRows(
            PooledConnection connection, ParameterizedStatement parsed, Variables variables) throws SQLException {
        try (PreparedStatement statement = connection.getConnection().prepareStatement(formatSql(parsed, variables))) {
            bindParameters(connection, statement, parsed, variables);
            statement.setMaxRows(MAX_ROW_COUNT);
            ResultSet rows = connection.executeWithDeadline(statement, statement::executeQuery);
            List<Map<String, @Nullable Object>> result = new ArrayList<>();
            // A LIMIT clause in the query overrides setMaxRows.
            while (result.size() < MAX_ROW_COUNT && rows.next()) {
                Map<String, @Nullable Object> row = new LinkedHashMap<>();
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    String label = rows.getMetaData().getColumnLabel(column);
                    // A self join can return two columns with one label.
                    row.put(
                            row.containsKey(label) ? label + "#" + column : label,
                            connection.getDialect().getDriver().readValue(rows, column));
                }
                result.add(row);
            }
            return result;
        }
    }

    static String formatSql(ParameterizedStatement parsed, Variables variables) {
        StringBuilder sql = new StringBuilder(parsed.fragments().getFirst());
        for (int index = 0; index < parsed.parameterNames().size(); index++) {
            sql.append(
                            variables.getValue(parsed.parameterNames().get(index)) instanceof TypedValue typed
                                    ? "(CAST(? AS " + typed.typeName() + "))"
                                    : "?")
                    .append(parsed.fragments().get(index + 1));
        }
        return sql.toString();
    }

    private static void bindParameters(
            PooledConnection connection,
            PreparedStatement statement,
            ParameterizedStatement parsed,
            Variables variables)
            throws SQLException {
        JdbcDriver driver = connection.getDialect().getDriver();
        for (int index = 0; index < parsed.parameterNames().size(); index++) {
            Object value = variables.getValue(parsed.parameterNames().get(index));
            switch (value) {
                case null -> statement.setNull(index + 1, Types.NULL);
                case BinaryValue binary -> statement.setBytes(index + 1, binary.toBytes());
                case TypedValue typed
                when typed.value() instanceof BigDecimal number -> statement.setBigDecimal(index + 1, number);
                case TemporalValue _, TypedValue _, OpaqueValue _ -> statement.setString(index + 1, value.toString());
                case Long _, Integer _ ->
                    driver.bindInteger(
                            statement,
                            index + 1,
                            ((Number) value).longValue(),
                            parsed.comparedIndexes().contains(index));
                default -> statement.setObject(index + 1, value);
            }
        }
    }

    /** Executes one statement of a user's script. */
    static void executeScriptStatement(PooledConnection connection, SqlStatement scriptStatement) throws SQLException {
        try (Statement statement = connection.getConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            connection.executeWithDeadline(statement, () -> {
                connection.getDialect().getDriver().executeScriptStatement(statement, scriptStatement);
                return true;
            });
        }
    }
}
