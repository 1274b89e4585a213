package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.sql.SqlToken.Kind;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lexical rules of PostgreSQL and of psql, with {@code standard_conforming_strings} on. */
final class PostgreSqlScanner extends SqlScanner {
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");
    /** The lines that guard psql against a malicious dump. They have no effect on the server. */
    private static final Pattern RESTRICT_COMMAND = Pattern.compile("\\\\(?:un)?restrict\\h++\\p{Alnum}++");

    private static final Pattern COPY_DATA_END = Pattern.compile("\\n\\\\\\.(?=\\r?\\n|\\z)");

    private int parenthesisDepth;
    private int bracketDepth;
    private boolean inAtomicBody;
    private boolean inCopy;
    private boolean expectsCopyData;

    PostgreSqlScanner(String sql) {
        super(sql);
    }

    @Override
    Kind scanToken(char first) {
        if (skipText("--")) {
            skipLine();
            return Kind.LINE_COMMENT;
        }
        if (sql.startsWith("/*", position)) {
            return scanBlockComment();
        }
        if (first == '\\' && isAtStatementStart()) {
            return scanClientCommand();
        }
        // The actions of a rule, and the body of an SQL routine, are statements within a statement.
        if (first == ';' && parenthesisDepth <= 0 && !inAtomicBody) {
            position++;
            return expectsCopyData ? scanCopyData() : Kind.DELIMITER;
        }
        if (first == '\'' || first == '"') {
            skipQuotedText(first, /* hasBackslashEscapes= */ first == '\'' && followsEscapePrefix());
            return first == '"' ? Kind.QUOTED_IDENTIFIER : Kind.STRING;
        }
        if (first == '$' && scanDollarString()) {
            return Kind.DOLLAR_STRING;
        }
        if (skipText("::") || (followsSliceBound() && skipText(":"))) {
            return Kind.SYMBOL;
        }
        return scanCode(first);
    }

    @Override
    void updateState(SqlToken token) {
        switch (token.kind() == Kind.WORD || token.kind() == Kind.SYMBOL ? token.toLowerCase() : "") {
            case "(" -> parenthesisDepth++;
            case ")" -> parenthesisDepth--;
            case "[" -> bracketDepth++;
            case "]" -> bracketDepth--;
            case "atomic" -> inAtomicBody |= followsToken("begin");
            // The END of a CASE follows an expression.
            case "end" -> inAtomicBody &= !followsToken(";") && !followsToken("atomic");
            case "copy" -> inCopy |= isAtStatementStart();
            case "stdin" -> expectsCopyData |= inCopy && parenthesisDepth == 0 && followsToken("from");
            default -> {}
        }
        if (token.endsStatement()) {
            parenthesisDepth = 0;
            bracketDepth = 0;
            inCopy = false;
            expectsCopyData = false;
        }
    }

    private boolean followsEscapePrefix() {
        return followsToken("e") && Character.toLowerCase(peekChar(-1)) == 'e';
    }

    /** In {@code items[1:n]}, the colon is not the start of a parameter. */
    private boolean followsSliceBound() {
        return bracketDepth > 0 && (isWordChar(peekChar(-1)) || ")]\"".indexOf(peekChar(-1)) >= 0);
    }

    private Kind scanBlockComment() {
        int start = position;
        int depth = 0;
        do {
            if (position >= sql.length()) {
                throw createUnclosedCommentError(start);
            } else if (skipText("/*")) {
                depth++;
            } else if (skipText("*/")) {
                depth--;
            } else {
                position++;
            }
        } while (depth > 0);
        return Kind.BLOCK_COMMENT;
    }

    private Kind scanClientCommand() {
        if (skipPattern(RESTRICT_COMMAND).isPresent()) {
            return Kind.LINE_COMMENT;
        }
        skipLine();
        return Kind.CLIENT_COMMAND;
    }

    private boolean scanDollarString() {
        int start = position;
        String quote = skipPattern(DOLLAR_QUOTE).map(MatchResult::group).orElse(null);
        if (quote == null) {
            return false;
        }
        int end = sql.indexOf(quote, position);
        if (end < 0) {
            throw createUnclosedQuoteError(quote, start);
        }
        position = end + quote.length();
        return true;
    }

    /** As in psql, the end of the text also ends the rows. */
    private Kind scanCopyData() {
        Matcher end = COPY_DATA_END.matcher(sql);
        position = end.find(position) ? end.end() : sql.length();
        return Kind.COPY_DATA;
    }
}
