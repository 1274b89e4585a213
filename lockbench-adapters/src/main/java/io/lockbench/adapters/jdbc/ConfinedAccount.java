package io.lockbench.adapters.jdbc;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.InvalidInputException;
import java.util.List;

/** The account that runs one trial's user-supplied SQL. It can modify only LockBench's schemas. */
public interface ConfinedAccount extends AutoCloseable {
    /**
     * Returns the URL to connect with, or throws {@code InvalidInputException} with the GRANT that is missing.
     *
     * @param pooledSchemas the schemas that are known in advance, apart from the shared one
     */
    ServerUrl openAccount(List<String> pooledSchemas);

    /** Returns the name of the trial's shared schema. Requires {@link #openAccount}. */
    String getSharedSchema();

    /** Ends the trial's sessions, and drops its schemas and any temporary account or database. */
    @Override
    void close();

    /** Returns the first few of {@code privileges}, for an error message. */
    static String formatPrivileges(List<String> privileges) {
        int maxCount = 3;
        return privileges.size() <= maxCount
                ? String.join(", ", privileges)
                : String.join(", ", privileges.subList(0, maxCount)) + " and more";
    }

    /** Returns the exception for a server on which even a new account has {@code privileges}. */
    static InvalidInputException createPublicGrantFailure(ConnectionFactory server, List<String> privileges) {
        return new InvalidInputException(
                "a sql scenario must not be able to change other data, but every account on %1$s at %2$s has %3$s. Revoke that, or use the private server by omitting the %1$s URL"
                        .formatted(server.dialect().getName(), server.url(), formatPrivileges(privileges)));
    }
}
