package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.toSet;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * What a simple statement on one table does, read from its text. Names are in lower case, without quotes or qualifiers.
 *
 * @param columnNames the words of a query's select list; for an update, the columns that it sets without reading them
 * @param condition the text from WHERE on, or empty
 */
public record TableAccess(Kind kind, String tableName, Set<String> columnNames, String condition) {

    /** The statement's first keyword. */
    public enum Kind {
        SELECT,
        INSERT,
        UPDATE,
        DELETE
    }

    /** Returns empty for any other statement. */
    public static Optional<TableAccess> parse(String sql, DatabaseEngine engine) {
        List<String> words;
        try {
            words = listWords(sql, engine);
        } catch (SqlSyntaxException _) {
            return Optional.empty();
        }
        int whereIndex = words.contains("where") ? words.indexOf("where") : words.size();
        String condition = String.join(" ", words.subList(whereIndex, words.size()));
        return switch (words.isEmpty() ? "" : words.getFirst()) {
            case "select" ->
                findWordAfter(words, "from")
                        .map(table -> new TableAccess(
                                Kind.SELECT, table, Set.copyOf(words.subList(1, words.indexOf("from"))), condition));
            case "insert" ->
                findWordAfter(words, "into").map(table -> new TableAccess(Kind.INSERT, table, Set.of(), ""));
            case "delete" ->
                findWordAfter(words, "from").map(table -> new TableAccess(Kind.DELETE, table, Set.of(), condition));
            case "update" ->
                findWordAfter(words, "update")
                        .map(table -> new TableAccess(
                                Kind.UPDATE, table, findOverwrittenColumns(words.subList(0, whereIndex)), condition));
            default -> Optional.empty();
        };
    }

    private static List<String> listWords(String sql, DatabaseEngine engine) {
        List<String> words = new ArrayList<>();
        for (SqlToken token : SqlScanner.scanTokens(sql, engine)) {
            if (token.matchesText(".") && !words.isEmpty() && !StringUtils.isNumeric(words.getLast())) {
                words.removeLast();
            } else if (token.isSignificant()) {
                words.add(
                        token.kind() == SqlToken.Kind.STRING
                                ? token.text()
                                : StringUtils.strip(token.toLowerCase(), "`\""));
            }
        }
        return words;
    }

    private static Optional<String> findWordAfter(List<String> words, String keyword) {
        int index = words.indexOf(keyword);
        return index < 0 || index + 1 == words.size() ? Optional.empty() : Optional.of(words.get(index + 1));
    }

    /** Unlike {@code stock = 4}, {@code stock = stock - 1} has the column twice. */
    private static Set<String> findOverwrittenColumns(List<String> words) {
        return IntStream.range(1, words.size() - 1)
                .filter(index -> Set.of("set", ",").contains(words.get(index - 1))
                        && words.get(index + 1).equals("="))
                .mapToObj(words::get)
                .filter(column -> Collections.frequency(words, column) == 1)
                .collect(toSet());
    }
}
