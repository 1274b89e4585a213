package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.sql.SqlToken.Kind;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The lexical rules of MySQL and of the mysql client. */
final class MySqlScanner extends SqlScanner {
    private static final Pattern DELIMITER_COMMAND = Pattern.compile("(?i)delimiter\\h++(\\S{1,15}+)");
    /** Version 999999 never runs. MariaDB's dumps use it for a command to the client. */
    private static final Pattern VERSION_COMMENT_START = Pattern.compile("/\\*M?!(?!999999)\\d*+");

    private String delimiter = DEFAULT_DELIMITER;
    private boolean inVersionComment;

    MySqlScanner(String sql) {
        super(sql);
    }

    @Override
    Kind scanToken(char first) {
        if (first == '#' || (sql.startsWith("--", position) && isSpace(peekChar(2)))) {
            skipLine();
            return Kind.LINE_COMMENT;
        }
        if (sql.startsWith("/*", position)) {
            return scanBlockComment();
        }
        if (inVersionComment && skipText("*/")) {
            inVersionComment = false;
            return Kind.DIRECTIVE;
        }
        if (isAtStatementStart() && scanDelimiterCommand()) {
            return Kind.DELIMITER_COMMAND;
        }
        if (skipText(delimiter)) {
            return Kind.DELIMITER;
        }
        if (first == '\'' || first == '"' || first == '`') {
            skipQuotedText(first, /* hasBackslashEscapes= */ first != '`');
            return first == '`' ? Kind.QUOTED_IDENTIFIER : Kind.STRING;
        }
        return scanCode(first);
    }

    /** A delimiter such as $$ may follow a word directly. */
    @Override
    void skipWord() {
        skipWhile(next -> isWordChar(next) && !sql.startsWith(delimiter, position));
    }

    private Kind scanBlockComment() {
        int end = sql.indexOf("*/", position + 2);
        if (end < 0) {
            throw createUnclosedCommentError(position);
        }
        if (skipPattern(VERSION_COMMENT_START).isPresent()) {
            inVersionComment = true;
            return Kind.DIRECTIVE;
        }
        boolean isHint = peekChar(2) == '+';
        position = end + 2;
        return isHint ? Kind.DIRECTIVE : Kind.BLOCK_COMMENT;
    }

    private boolean scanDelimiterCommand() {
        Optional<MatchResult> command = skipPattern(DELIMITER_COMMAND);
        command.ifPresent(match -> delimiter = match.group(1));
        return command.isPresent();
    }
}
