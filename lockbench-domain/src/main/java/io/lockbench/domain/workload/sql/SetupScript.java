package io.lockbench.domain.workload.sql;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Adapts a scenario's setup script, which may be a dump, to the run's own schema and account. This is not a security
 * boundary: the account's privileges are.
 */
public final class SetupScript {
    private SetupScript() {}

    /** Returns the statements to run. Throws {@link InvalidInputException}, with the file and line, for an invalid one. */
    public static List<SetupStatement> parseStatements(List<SetupItem> items, DatabaseEngine engine) {
        SetupAdapter adapter = SqlGrammar.of(engine).createSetupAdapter();
        List<SetupStatement> statements = new ArrayList<>();
        Set<String> databaseNames = new TreeSet<>();
        for (SetupItem item : items) {
            for (SetupStatement parsed : item.parseStatements(engine)) {
                try {
                    adapter.findDatabaseName(parsed.statement()).ifPresent(databaseNames::add);
                    checkSingleDatabase(databaseNames);
                    adapter.adaptStatement(parsed.statement()).ifPresent(adapted -> {
                        SqlValidator.checkAccountUnchanged(adapted, engine);
                        SqlValidator.checkComplete(adapted, engine);
                        statements.add(new SetupStatement(adapted, parsed.origin()));
                    });
                } catch (InvalidInputException e) {
                    throw parsed.origin().createError(String.valueOf(e.getMessage()));
                }
            }
        }
        return statements;
    }

    private static void checkSingleDatabase(Set<String> databaseNames) {
        if (databaseNames.size() > 1) {
            throw new InvalidInputException(
                    "the setup names the databases %s, but a scenario has one schema. Keep one database"
                            .formatted(String.join(", ", databaseNames)));
        }
    }

    /** Throws {@link InvalidInputException} if {@code setup} cannot create a separate copy of a table in each schema. */
    public static void checkRepeatable(List<SetupStatement> setup) {
        for (SetupStatement statement : setup) {
            if (statement.statement().startsWith("create", "table", "public", ".")) {
                throw statement
                        .origin()
                        .createError(
                                "transaction.schema is not shared, so the setup runs in several schemas, but \"%s\" names the schema public. Remove public. from the names"
                                        .formatted(statement.statement().formatExcerpt()));
            }
        }
    }
}
