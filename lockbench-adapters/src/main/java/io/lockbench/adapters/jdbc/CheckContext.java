package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.sql.Check;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.Variables;
import java.sql.SQLException;
import java.util.List;

/**
 * A check and the session that will run it.
 *
 * @param columns the columns of {@code lockbench_history}; empty if the check does not read it
 * @param chunkCount the number of session variables that hold the history's rows
 */
public record CheckContext(
        PooledConnection connection, Check check, Variables variables, List<HistoryColumn> columns, int chunkCount) {
    /** Parses {@code sql}, and defines the history as {@code historyQuery} if the check reads it. */
    public ParameterizedStatement createStatement(String sql, String historyQuery) {
        ParameterizedStatement query =
                ParameterizedStatement.parse(sql, connection.getDialect().getEngine());
        return columns.isEmpty() ? query : query.withTableExpression(Check.HISTORY_TABLE + " AS " + historyQuery);
    }

    /** Returns the first column of {@code sql}, also after an error has aborted the transaction. */
    public List<String> queryColumn(String sql) {
        connection.getTransactionControl().rollback();
        return connection.queryColumn(sql, 1);
    }

    /** Returns the text of {@code query} that the driver receives. */
    public String formatSql(ParameterizedStatement query) {
        return UserStatements.formatSql(query, variables);
    }

    /** Runs {@code explain} in a read-only transaction of its own, and returns the plan. */
    public String explainQuery(ParameterizedStatement explain) throws SQLException {
        connection.getTransactionControl().rollback();
        connection.getTransactionControl().beginReadOnly();
        return UserStatements.queryRows(connection, explain, variables).toString();
    }
}
