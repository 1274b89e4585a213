package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Adapts the output of pg_dump, by skipping what refers to the source server, its roles and its old objects. */
final class PostgreSqlSetupAdapter implements SetupAdapter {
    private static final Pattern CONNECT_COMMAND = Pattern.compile("\\\\c(?:onnect)?\\h+(?:.*dbname=)?(.+)");

    /** PostgreSQL 16 and older have no {@code transaction_timeout}, and the driver requires UTF-8. */
    private static final Set<String> SKIPPED_SETTINGS =
            Set.of("transaction_timeout", "client_encoding", "default_tablespace", "row_security", "role");

    private static final Set<String> VERBS = Set.of("create", "alter", "drop");
    private static final Set<String> SERVER_OBJECT_TYPES = Set.of("database", "publication", "subscription");

    private final PostgreSqlPolicyAdapter policies = new PostgreSqlPolicyAdapter();

    /** Whether a dump has started, and has created nothing yet. */
    private boolean inDumpPreamble;

    @Override
    public Optional<String> findDatabaseName(SqlStatement statement) {
        Matcher command = CONNECT_COMMAND.matcher(statement.getWord(0));
        return command.matches() ? Optional.of(StringUtils.strip(command.group(1), "\"' ")) : Optional.empty();
    }

    @Override
    public Optional<SqlStatement> adaptStatement(SqlStatement statement) {
        // Without it, unqualified names work in the rest of the setup.
        if (statement.startsWith("select", "pg_catalog", ".", "set_config", "(", "'search_path'", ",", "''")) {
            inDumpPreamble = true;
            return Optional.empty();
        }
        if (refersToServer(statement) || refersToRole(statement) || (inDumpPreamble && isCleanup(statement))) {
            return Optional.empty();
        }
        inDumpPreamble &= statement.startsWith("set");
        return Optional.of(
                createsPublicSchema(statement)
                        ? SqlStatement.parseSingle("CREATE SCHEMA IF NOT EXISTS public", DatabaseEngine.POSTGRESQL)
                        : policies.adaptStatement(statement));
    }

    private boolean refersToServer(SqlStatement statement) {
        return findDatabaseName(statement).isPresent()
                || (statement.startsWith("set") && SKIPPED_SETTINGS.contains(statement.getWord(1)))
                || (VERBS.contains(statement.getWord(0)) && SERVER_OBJECT_TYPES.contains(statement.getWord(1)))
                || statement.startsWith("comment", "on", "extension")
                || (statement.startsWith("comment", "on") && SERVER_OBJECT_TYPES.contains(statement.getWord(2)));
    }

    private static boolean refersToRole(SqlStatement statement) {
        int tokenCount = statement.getSignificantTokens().size();
        boolean changesOwner = statement.startsWith("alter")
                && statement.getWord(tokenCount - 3).equals("owner")
                && statement.getWord(tokenCount - 2).equals("to")
                && !Set.of("rename", "column", "constraint", "attribute").contains(statement.getWord(tokenCount - 4));
        return changesOwner
                || statement.startsWith("grant")
                || statement.startsWith("revoke")
                || statement.startsWith("alter", "default", "privileges")
                || statement.startsWith("set", "session", "authorization")
                || statement.startsWith("comment", "on", "policy");
    }

    /** {@code --clean} drops objects that a new database does not have. */
    private static boolean isCleanup(SqlStatement statement) {
        return statement.startsWith("drop")
                || (statement.startsWith("alter") && statement.containsToken("drop"))
                // A view in a dependency cycle is first replaced with a placeholder.
                || statement.startsWith("create", "or", "replace", "view");
    }

    private static boolean createsPublicSchema(SqlStatement statement) {
        return statement.startsWith("create", "schema")
                && StringUtils.strip(statement.getWord(2), "\"").equals("public");
    }
}
