package io.lockbench.domain.workload.sql;

import java.util.Locale;

/** A lexical unit of SQL text. The tokens of a text, concatenated, are that text. */
record SqlToken(Kind kind, String text) {
    enum Kind {
        WHITESPACE,
        LINE_COMMENT,
        BLOCK_COMMENT,
        /** An optimizer hint, or either end of a version comment, whose content the server executes. */
        DIRECTIVE,
        /** A keyword, an unquoted identifier or digits. */
        WORD,
        STRING,
        /** {@code $$text$$} or {@code $tag$text$tag$}. */
        DOLLAR_STRING,
        QUOTED_IDENTIFIER,
        /** {@code :name}, or {@code :name.column} for a feed. */
        PARAMETER,
        SYMBOL,
        /** The end of a statement: {@code ;}, or what {@code DELIMITER} has set. */
        DELIMITER,
        /** The mysql client's {@code DELIMITER x} line. */
        DELIMITER_COMMAND,
        /** A line that starts with a backslash, which is a command to psql. */
        CLIENT_COMMAND,
        /** The semicolon of {@code COPY … FROM stdin}, the rows after it, and the line that ends them. */
        COPY_DATA
    }

    /** Returns whether this token is part of the SQL grammar, unlike whitespace, comments and directives. */
    boolean isSignificant() {
        return switch (kind) {
            case WHITESPACE, LINE_COMMENT, BLOCK_COMMENT, DIRECTIVE -> false;
            default -> true;
        };
    }

    /** Returns whether this is the keyword or symbol {@code expected}, in any case. */
    boolean matchesText(String expected) {
        return text.equalsIgnoreCase(expected);
    }

    boolean endsStatement() {
        return switch (kind) {
            case DELIMITER, DELIMITER_COMMAND, CLIENT_COMMAND, COPY_DATA -> true;
            default -> false;
        };
    }

    String toLowerCase() {
        return text.toLowerCase(Locale.ROOT);
    }
}
