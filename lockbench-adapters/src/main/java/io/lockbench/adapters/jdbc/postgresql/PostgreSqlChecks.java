package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.CheckContext;
import io.lockbench.adapters.jdbc.CheckSyntax;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.ShopTables;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the history in custom session parameters, which need no privilege and work in a read-only session. */
final class PostgreSqlChecks implements CheckSyntax {
    /** The keywords that are a value by themselves, so that PostgreSQL never reads them as a column. */
    private static final Pattern VALUE_KEYWORD = Pattern.compile(
            "(?i)(?:current_|session_|system_)?user|current_(?:catalog|date|role|schema)|(?:current_|local)time(?:stamp)?");

    private static final String SYNTAX_ERROR = "42601";
    private static final Duration ALTER_LOCK_TIMEOUT = Duration.ofSeconds(10);

    /** Also disables parallel workers, each of which would get a copy of every session parameter. */
    @Override
    public String formatStoreChunk(int chunkIndex) {
        return "SELECT length(set_config('lockbench.history_%s', ?, false)), set_config('max_parallel_workers_per_gather', '0', false)"
                .formatted(chunkIndex);
    }

    /** Replaces NUL. Escaped backslashes are replaced first, so that none is taken for the start of an escape. */
    @Override
    public String encodeChunk(String chunk) {
        return chunk.replace("\\\\", "\\u005c").replace("\\u0000", "\\ufffd");
    }

    /**
     * Without statistics, the planner expects few rows and chooses a nested loop, which is quadratic. The cost of one
     * that it cannot avoid would then start the JIT compiler.
     */
    @Override
    public List<String> listPlannerSettings(int chunkCount) {
        return List.of("SET LOCAL enable_nestloop = off", "SET LOCAL jit = off", "SET LOCAL work_mem = '256MB'");
    }

    @Override
    public ParameterizedStatement compileCheck(CheckContext context) throws SQLException {
        Set<String> bareWords = context.check().findBareWords(DatabaseEngine.POSTGRESQL);
        List<String> bareColumnNames = context.columns().stream()
                .map(column -> column.getName().toLowerCase(Locale.ROOT))
                .filter(bareWords::contains)
                .toList();
        // A bare "user" is also a mistake if it names a table or a column of the user's schema.
        Stream.concat(Stream.of("user").filter(bareWords::contains), bareColumnNames.stream())
                .filter(VALUE_KEYWORD.asMatchPredicate())
                .findFirst()
                .ifPresent(keyword -> {
                    throw new InvalidInputException(
                            "PostgreSQL reads a bare %s as a built-in function, not as a name. %s"
                                    .formatted(keyword, formatQuotingAdvice(keyword)));
                });
        try {
            return new CheckTypeResolver(context).resolveTypes();
        } catch (SQLException e) {
            if (SYNTAX_ERROR.equals(e.getSQLState())) {
                checkReservedNames(context, bareColumnNames, e);
            }
            throw e;
        }
    }

    /** Only {@code FORCE} subjects an owner to policies. The schemas of the account's other trials are excluded. */
    @Override
    public <T> T callWithoutRowSecurity(ConnectionFactory owner, String sharedSchema, Supplier<T> action) {
        List<String> tables = owner.callOnNewConnection(
                "list the tables with row-level security",
                connection -> connection.queryColumn("""
                SELECT format('%%I.%%I', nspname, relname)
                FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relforcerowsecurity AND pg_get_userbyid(relowner) = current_user
                    AND (nspname = '%s' OR NOT starts_with(nspname, '%s'))""".formatted(sharedSchema, ShopTables.PREFIX), 1));
        if (tables.isEmpty()) {
            return action.get();
        }
        alterRowSecurity(owner, tables, "NO FORCE");
        try {
            return action.get();
        } finally {
            alterRowSecurity(owner, tables, "FORCE");
        }
    }

    private static void alterRowSecurity(ConnectionFactory owner, List<String> tables, String mode) {
        owner.runOnNewConnection("set " + mode + " ROW LEVEL SECURITY", connection -> {
            connection.executeStatement(connection.getDialect().getSyntax().formatSetLockTimeout(ALTER_LOCK_TIMEOUT));
            tables.forEach(table ->
                    connection.executeStatement("ALTER TABLE %s %s ROW LEVEL SECURITY".formatted(table, mode)));
        });
    }

    private static void checkReservedNames(CheckContext context, List<String> names, SQLException syntaxError) {
        List<String> reservedWords =
                context.queryColumn("SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')");
        for (String name : names) {
            if (reservedWords.contains(name)) {
                throw new InvalidInputException("%s. The column %s is a reserved word. %s"
                        .formatted(
                                context.connection()
                                        .getDialect()
                                        .describeError(syntaxError)
                                        .toMessage(),
                                name,
                                formatQuotingAdvice(name)));
            }
        }
    }

    private static String formatQuotingAdvice(String keyword) {
        return "Qualify it, as in SELECT h.%1$s FROM lockbench_history h, or write \"%1$s\"".formatted(keyword);
    }
}
