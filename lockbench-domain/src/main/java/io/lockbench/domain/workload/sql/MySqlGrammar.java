package io.lockbench.domain.workload.sql;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The statements of MySQL and MariaDB. */
final class MySqlGrammar implements SqlGrammar {
    private static final Set<String> FIRST_KEYWORDS = Set.of("""
            ( alter analyze begin cache call change check checksum commit create deallocate delete desc describe do drop
            execute explain flush get grant handler import insert install kill load lock optimize prepare purge release
            rename repair replace reset resignal revoke rollback savepoint select set show signal start table truncate
            unlock update use values with xa""".split("\\s", -1));
    private static final Set<String> STORED_PROGRAM_TYPES = Set.of("procedure", "function", "trigger", "event");
    private static final Set<String> OTHER_OBJECT_TYPES = Set.of("table", "view", "index", "database", "schema");
    private static final Pattern SESSION_LOCK_FUNCTION = Pattern.compile("(?i)\\bget_lock\\b");

    @Override
    public SqlScanner createScanner(String sql) {
        return new MySqlScanner(sql);
    }

    /** Without {@code DELIMITER}, a semicolon may be inside the body of a stored program. */
    @Override
    public boolean includesRestOfScript(SqlStatement prefix) {
        return (prefix.startsWith("create") || prefix.startsWith("alter"))
                && prefix.getSignificantTokens().stream()
                        .map(SqlToken::toLowerCase)
                        .filter(word -> STORED_PROGRAM_TYPES.contains(word) || OTHER_OBJECT_TYPES.contains(word))
                        .findFirst()
                        .filter(STORED_PROGRAM_TYPES::contains)
                        .isPresent();
    }

    @Override
    public boolean isFirstKeyword(String keyword) {
        return FIRST_KEYWORDS.contains(keyword);
    }

    @Override
    public Optional<String> findPlaceholder(SqlStatement statement) {
        return statement.containsToken("?") ? Optional.of("?") : Optional.empty();
    }

    @Override
    public void checkStep(SqlStatement statement) {
        boolean controlsTransaction = statement.startsWith("begin")
                || statement.startsWith("start", "transaction")
                || statement.startsWith("commit")
                || statement.startsWith("xa")
                || (statement.startsWith("rollback") && !statement.containsToken("to"))
                || (statement.startsWith("set") && statement.containsToken("autocommit"));
        if (controlsTransaction || statement.startsWith("use")) {
            throw SqlValidator.createControlError("BEGIN, USE, a change of autocommit", statement);
        }
    }

    @Override
    public StatementKind classifyStatement(SqlStatement statement) {
        return switch (statement.getWord(0)) {
            case "insert", "update", "delete", "replace", "load" -> StatementKind.WRITE;
            case "with" -> StatementKind.classifyWithStatement(statement);
            case "call", "execute" -> StatementKind.CALL;
            case "create", "drop" -> statement.getWord(1).equals("temporary") ? StatementKind.READ : StatementKind.DDL;
            case "alter", "rename", "truncate", "analyze", "optimize", "repair", "check", "flush" -> StatementKind.DDL;
            case "lock" -> StatementKind.LOCK_TABLES;
            case "unlock" -> StatementKind.UNLOCK_TABLES;
            default -> StatementKind.READ;
        };
    }

    @Override
    public boolean altersAccount(SqlStatement statement) {
        return statement.startsWith("alter", "user")
                || statement.startsWith("set", "password")
                || statement.startsWith("set", "default", "role");
    }

    @Override
    public boolean mentionsSessionLock(String text) {
        return SESSION_LOCK_FUNCTION.matcher(text).find();
    }

    @Override
    public SetupAdapter createSetupAdapter() {
        return new MySqlSetupAdapter();
    }
}
