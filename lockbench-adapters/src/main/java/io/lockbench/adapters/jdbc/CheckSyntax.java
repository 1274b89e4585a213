package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.sql.ParameterizedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/** The SQL that runs a check and defines {@code lockbench_history} for one session, without changing a database. */
public interface CheckSyntax {
    /** Returns a statement that stores its one parameter, a JSON array of rows, in a session variable. */
    String formatStoreChunk(int chunkIndex);

    /** Returns {@code chunk} with a replacement for each character that the engine's text cannot hold. */
    String encodeChunk(String chunk);

    /** Returns the statements that let the current transaction join a history of {@code chunkCount} chunks in linear time. */
    List<String> listPlannerSettings(int chunkCount);

    /**
     * Returns the statement of the check, with the definition of the history if it reads it. Throws {@link
     * InvalidInputException} with advice, or the server's error, if the check cannot work.
     */
    ParameterizedStatement compileCheck(CheckContext context) throws SQLException;

    /**
     * Calls {@code action} while row-level security does not apply to the owner of a sandbox's tables. No order may run
     * during the call.
     *
     * @param owner connects as that owner
     */
    default <T> T callWithoutRowSecurity(ConnectionFactory owner, String sharedSchema, Supplier<T> action) {
        return action.get();
    }
}
