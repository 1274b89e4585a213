package io.lockbench.domain.workload.sql;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The statements of PostgreSQL. */
final class PostgreSqlGrammar implements SqlGrammar {
    private static final Set<String> FIRST_KEYWORDS = Set.of("""
            ( abort alter analyse analyze begin call checkpoint close cluster comment commit copy create deallocate declare
            delete discard do drop end execute explain fetch grant import insert listen load lock merge move notify prepare
            reassign refresh reindex release reset revoke rollback savepoint security select set show start table truncate
            unlisten update vacuum values with""".split("\\s", -1));

    /** The {@code pg_advisory_xact_lock} functions do not match: their locks end with the transaction. */
    private static final Pattern SESSION_LOCK_FUNCTION = Pattern.compile("(?i)\\bpg_(try_)?advisory_lock(_shared)?\\b");

    private static final Pattern NUMBERED_PLACEHOLDER = Pattern.compile("\\$\\d+");

    /** The operator {@code ?} needs an operand on each side, so next to one of these it is a placeholder. */
    private static final Set<String> TOKENS_BEFORE_OPERAND = Set.of("(", ",", "=", "<", ">", "+", "-", "*", "select");

    private static final Set<String> TOKENS_AFTER_OPERAND = Set.of(")", ",", "::", "and", "or", "");

    @Override
    public SqlScanner createScanner(String sql) {
        return new PostgreSqlScanner(sql);
    }

    @Override
    public boolean includesRestOfScript(SqlStatement prefix) {
        return false;
    }

    @Override
    public boolean isFirstKeyword(String keyword) {
        return FIRST_KEYWORDS.contains(keyword);
    }

    @Override
    public Optional<String> findPlaceholder(SqlStatement statement) {
        return IntStream.range(0, statement.getSignificantTokens().size())
                .filter(index -> isPlaceholder(statement, index))
                .mapToObj(statement::getWord)
                .findFirst();
    }

    private static boolean isPlaceholder(SqlStatement statement, int index) {
        if (!statement.getWord(index).equals("?")) {
            return NUMBERED_PLACEHOLDER.matcher(statement.getWord(index)).matches();
        }
        return TOKENS_BEFORE_OPERAND.contains(statement.getWord(index - 1))
                || TOKENS_AFTER_OPERAND.contains(statement.getWord(index + 1));
    }

    /** RESET ALL and DISCARD ALL would also reset the isolation level and the lock timeout. */
    @Override
    public void checkStep(SqlStatement statement) {
        String setting = statement.getWord(statement.getWord(1).equals("session") ? 2 : 1);
        boolean isInvalid = switch (statement.getWord(0)) {
            case "begin", "start", "commit", "end", "abort" -> true;
            case "rollback" -> !statement.containsToken("to");
            case "prepare" -> statement.startsWith("prepare", "transaction");
            case "set", "reset", "discard" ->
                Set.of("search_path", "schema", "all").contains(setting);
            default -> false;
        };
        if (isInvalid) {
            throw SqlValidator.createControlError(
                    "BEGIN, END, ABORT, SET search_path, RESET ALL, DISCARD ALL", statement);
        }
    }

    @Override
    public StatementKind classifyStatement(SqlStatement statement) {
        return switch (statement.getWord(0)) {
            case "insert", "update", "delete", "merge" -> StatementKind.WRITE;
            case "with", "(" -> StatementKind.classifyWithStatement(statement);
            case "explain" -> classifyExplain(statement);
            case "call", "do", "execute" -> StatementKind.TRANSACTIONAL_CALL;
            case "create" ->
                statement.getWord(1).startsWith("temp") ? StatementKind.READ : StatementKind.TRANSACTIONAL_DDL;
            case "alter", "drop", "truncate", "refresh" -> StatementKind.TRANSACTIONAL_DDL;
            case "savepoint", "release", "rollback" -> StatementKind.TRANSACTION_CONTROL;
            case "set" ->
                statement.startsWith("set", "transaction") ? StatementKind.TRANSACTION_CONTROL : StatementKind.READ;
            default -> StatementKind.READ;
        };
    }

    @Override
    public boolean altersAccount(SqlStatement statement) {
        return statement.startsWith("alter", "role")
                || (statement.startsWith("alter", "user") && !statement.startsWith("alter", "user", "mapping", "for"));
    }

    @Override
    public boolean mentionsSessionLock(String text) {
        return SESSION_LOCK_FUNCTION.matcher(text).find();
    }

    @Override
    public SetupAdapter createSetupAdapter() {
        return new PostgreSqlSetupAdapter();
    }

    /** Only {@code EXPLAIN ANALYZE} runs its statement. */
    private static StatementKind classifyExplain(SqlStatement statement) {
        boolean runsStatement = statement.containsToken("analyze") || statement.containsToken("analyse");
        return runsStatement && StatementKind.classifyWithStatement(statement).canWrite()
                ? StatementKind.NESTED_WRITE
                : StatementKind.READ;
    }
}
