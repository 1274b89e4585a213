package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the text that a check compares a column of {@code lockbench_history} with. A typo there would match no row. */
final class HistoryLiterals {
    private static final Set<String> OPERATORS =
            Set.of("=", "!", "<", ">", "not", "in", "(", "any", "all", "array", "[");

    private static final Set<SqlToken.Kind> STRING_KINDS = Set.of(SqlToken.Kind.STRING, SqlToken.Kind.DOLLAR_STRING);

    private HistoryLiterals() {}

    /** Returns the literals in {@code column = 'a'}, {@code column != 'a'} and {@code column IN ('a', 'b')}. */
    static List<String> findLiterals(String sql, String column, DatabaseEngine engine) {
        List<SqlToken> tokens = SqlStatement.parseSingle(sql, engine).getSignificantTokens();
        Set<String> qualifiers = new HashSet<>();
        boolean readsOtherTable = false;
        for (int index = 0; index < tokens.size(); index++) {
            if (getWord(tokens, index).equals(Check.HISTORY_TABLE)) {
                qualifiers.add(Check.HISTORY_TABLE);
                qualifiers.add(getWord(tokens, getWord(tokens, index + 1).equals("as") ? index + 2 : index + 1));
            } else {
                readsOtherTable |= getWord(tokens, index - 1).matches("from|join")
                        && !getWord(tokens, index).equals("(");
            }
        }
        List<String> literals = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index++) {
            // An unqualified column may belong to the user's table.
            if (getWord(tokens, index).equals(column)
                    && (getWord(tokens, index - 1).equals(".")
                            ? qualifiers.contains(getWord(tokens, index - 2))
                            : !readsOtherTable)) {
                collectOperands(tokens, index + 1, literals);
            }
        }
        return literals;
    }

    private static void collectOperands(List<SqlToken> tokens, int start, List<String> literals) {
        int index = start;
        while (OPERATORS.contains(getWord(tokens, index))) {
            index++;
        }
        boolean isList = getWord(tokens, index - 1).matches("[(\\[]");
        for (boolean hasNext = index > start;
                hasNext
                        && index < tokens.size()
                        && STRING_KINDS.contains(tokens.get(index).kind());
                index += 2) {
            // Removes the quotes, which may be dollar quotes.
            literals.add(tokens.get(index).text().replaceFirst("(?s)^(?:(['\"])|(\\$\\w*\\$))(.*)(?:\\1|\\2)$", "$3"));
            hasNext = isList && getWord(tokens, index + 1).equals(",");
        }
    }

    /** Returns the token in lower case without identifier quotes, or an empty string outside {@code tokens}. */
    private static String getWord(List<SqlToken> tokens, int index) {
        return index < 0 || index >= tokens.size()
                ? ""
                : tokens.get(index).text().replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
    }
}
