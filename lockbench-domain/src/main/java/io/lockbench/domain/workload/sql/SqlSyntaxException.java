package io.lockbench.domain.workload.sql;

import io.lockbench.domain.InvalidInputException;

/** Text that cannot be split into SQL tokens. */
final class SqlSyntaxException extends InvalidInputException {
    private static final long serialVersionUID = 1;

    private final int lineNumber;

    SqlSyntaxException(String message, int lineNumber) {
        super(message);
        this.lineNumber = lineNumber;
    }

    /** Returns the 1-based line in the text. */
    int getLineNumber() {
        return lineNumber;
    }
}
