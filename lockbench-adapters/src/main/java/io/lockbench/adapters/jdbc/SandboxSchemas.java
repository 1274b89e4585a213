package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.sql.SetupStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiFunction;

/** The schemas of one trial of user-supplied SQL: the shared schema and any per-order or pooled schemas. */
final class SandboxSchemas {
    private final String namePrefix;
    private final ConfinedAccount account;
    private final List<SetupStatement> setup;

    SandboxSchemas(ShopId id, ConfinedAccount account, List<SetupStatement> setup) {
        this.namePrefix = ShopTables.PREFIX + id;
        this.account = account;
        this.setup = setup;
    }

    String getSharedName() {
        return account.getSharedSchema();
    }

    String getNumberedName(long number) {
        return namePrefix + "_" + number;
    }

    /** Creates the schema {@code name}, selects it on {@code connection}, and runs the setup statements. */
    void createSchema(
            PooledConnection connection,
            String name,
            BiFunction<SetupStatement, SQLException, RuntimeException> toFailure) {
        SqlSyntax syntax = connection.getDialect().getSyntax();
        connection.executeStatement("CREATE SCHEMA IF NOT EXISTS " + syntax.quoteIdentifier(name));
        connection.selectSchema(name);
        // A retry creates the same schema again, and the driver does not know that dropping it deselected it.
        connection.executeStatement(syntax.formatUseSchema(name));
        SetupExecutor.executeSetup(connection, name, setup, toFailure);
    }
}
