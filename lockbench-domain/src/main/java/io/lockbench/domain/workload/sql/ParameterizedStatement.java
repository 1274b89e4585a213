package io.lockbench.domain.workload.sql;

import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A user-supplied statement that is parsed for execution. The driver binds its parameters.
 *
 * @param fragments the text before, between and after the placeholders, without comments
 * @param parameterNames one name for each placeholder, in order
 * @param comparedIndexes the placeholders that are tested for equality with a column, or assigned to one
 */
public record ParameterizedStatement(
        List<String> fragments, List<String> parameterNames, Set<Integer> comparedIndexes, StatementKind kind) {
    private static final Pattern WITH_CLAUSE = Pattern.compile("(?i)with\\s+(recursive\\s+)?");

    public static ParameterizedStatement parse(String text, DatabaseEngine engine) {
        return parse(text, engine, SetupRoutines.NONE);
    }

    static ParameterizedStatement parse(String text, DatabaseEngine engine, SetupRoutines routines) {
        SqlStatement statement = SqlStatement.parseSingle(text, engine);
        StatementKind kind = SqlGrammar.of(engine).classifyStatement(statement);
        return new ParameterizedStatement(
                statement.formatFragments(),
                statement.getParameterNames(),
                ComparedParameters.findIndexes(statement),
                routines.callsVolatileFunction(statement) ? kind.withWritingFunction() : kind);
    }

    /** Returns the text with {@code ?} for each {@code :name}. */
    public String sql() {
        return String.join("?", fragments);
    }

    /** Returns the text on one line, with a literal for each {@code :name}. It is only for display. */
    public String formatWithValues(Variables variables) {
        StringBuilder text = new StringBuilder(formatFragment(0));
        for (int index = 0; index < parameterNames.size(); index++) {
            String name = parameterNames.get(index);
            String literal = SqlLiterals.formatLiteral(variables.getValue(name));
            text.append(Secret.NAME_PATTERN.matcher(name).find() ? Secret.MASK : literal)
                    .append(formatFragment(index + 1));
        }
        return text.toString();
    }

    private String formatFragment(int index) {
        return fragments.get(index).replace('\n', ' ').replace("??", "?");
    }

    /** Returns this query with {@code definition}, such as {@code name AS (SELECT 1)}, first in its WITH clause. */
    public ParameterizedStatement withTableExpression(String definition) {
        String start = fragments.getFirst();
        Matcher with = WITH_CLAUSE.matcher(start);
        return withFirstFragment(
                with.lookingAt()
                        ? with.group() + definition + ", " + start.substring(with.end())
                        : "WITH " + definition + " " + start);
    }

    public ParameterizedStatement withPrefix(String prefix) {
        return withFirstFragment(prefix + fragments.getFirst());
    }

    private ParameterizedStatement withFirstFragment(String fragment) {
        return new ParameterizedStatement(
                Stream.concat(Stream.of(fragment), fragments.stream().skip(1)).toList(),
                parameterNames,
                comparedIndexes,
                kind);
    }
}
