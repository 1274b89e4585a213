package io.lockbench.domain.workload.sql;

import java.util.Set;

/** How a statement can affect the data and its session, by its keywords. */
public enum StatementKind {
    /** Changes no row. */
    READ,
    /** Changes as many rows as it matches or returns. */
    WRITE,
    /** Has a write in its WITH clause or in a function, which may change rows even if the statement matches or returns none. */
    NESTED_WRITE,
    /** A query that calls a function which may write. Unlike a procedure's, its writes are undone by an error. */
    FUNCTION_CALL,
    /** Runs other statements, which may write and commit. */
    CALL,
    /** Runs other statements, which may write, and may commit only if no transaction is open. */
    TRANSACTIONAL_CALL,
    /** DDL or an administrative statement, which commits the open transaction even if it fails. */
    DDL,
    /** DDL that is part of the open transaction. */
    TRANSACTIONAL_DDL,
    /** Changes the transaction's savepoints or mode, so it cannot run inside a savepoint of LockBench's. */
    TRANSACTION_CONTROL,
    /** Takes table locks that outlast the transaction. */
    LOCK_TABLES,
    UNLOCK_TABLES;

    private static final Set<String> WRITE_KEYWORDS = Set.of("insert", "update", "delete", "merge");

    /** After one of these, such a keyword is a locking clause or a column name. */
    private static final Set<String> TOKENS_BEFORE_OTHER_USE = Set.of("for", "key", "as", ".");

    static StatementKind classifyWithStatement(SqlStatement statement) {
        int depth = 0;
        for (int index = 0; index < statement.getSignificantTokens().size(); index++) {
            String word = statement.getWord(index);
            if (word.equals("(")) {
                depth++;
            } else if (word.equals(")")) {
                depth--;
            } else if (WRITE_KEYWORDS.contains(word)
                    && !TOKENS_BEFORE_OTHER_USE.contains(statement.getWord(index - 1))
                    // MySQL has a string function INSERT().
                    && !(word.equals("insert") && statement.getWord(index + 1).equals("("))) {
                return depth > 0 ? NESTED_WRITE : WRITE;
            }
        }
        return READ;
    }

    /** Returns the kind of such a statement if it also calls a function that may write. */
    StatementKind withWritingFunction() {
        return switch (this) {
            case READ -> FUNCTION_CALL;
            case WRITE -> NESTED_WRITE;
            default -> this;
        };
    }

    boolean canWrite() {
        return hasWritten(1);
    }

    /** Returns whether a successful statement that matched or returned {@code rowCount} rows counts as a write. */
    public boolean hasWritten(int rowCount) {
        return switch (this) {
            case WRITE, NESTED_WRITE -> rowCount > 0;
            case FUNCTION_CALL, CALL, TRANSACTIONAL_CALL, DDL, TRANSACTIONAL_DDL -> true;
            case READ, TRANSACTION_CONTROL, LOCK_TABLES, UNLOCK_TABLES -> false;
        };
    }

    /** Returns whether it may commit a change. */
    boolean canCommit(boolean inTransaction) {
        return inTransaction ? this == CALL || this == DDL : canWrite();
    }

    public boolean isCall() {
        return this == CALL || this == TRANSACTIONAL_CALL;
    }
}
