package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Applies a setup's row-level security policies to the run's role, because the roles that they name do not exist. That
 * role owns the tables, so a policy has an effect only with {@code FORCE ROW LEVEL SECURITY}.
 */
final class PostgreSqlPolicyAdapter {
    private static final String PUBLIC_ROLE = "public";
    private static final Set<String> RUN_ROLES = Set.of(PUBLIC_ROLE, "current_user", "current_role", "session_user");

    private final Set<String> forcedTables = new HashSet<>();
    private final List<Policy> policies = new ArrayList<>();

    /** {@code roles} is the text of the {@code TO} clause. */
    private record Policy(String table, String roles) {}

    /** Is called for each statement in order. Throws {@link InvalidInputException} if the role is ambiguous. */
    SqlStatement adaptStatement(SqlStatement statement) {
        if (statement.startsWith("create", "policy")) {
            return adaptPolicy(statement);
        }
        if (!statement.startsWith("alter", "table")) {
            return statement;
        }
        int forceIndex = findWordIndex(statement, Set.of("force"));
        if (statement.getWord(forceIndex + 1).equals("row")) {
            String table = readTableName(statement, 2);
            if (statement.getWord(forceIndex - 1).equals("no")) {
                forcedTables.remove(table);
            } else {
                forcedTables.add(table);
                checkSingleRole();
            }
        }
        return statement;
    }

    private SqlStatement adaptPolicy(SqlStatement statement) {
        int endIndex = findWordIndex(statement, Set.of("using", "with"));
        int toIndex = findWordIndex(statement, Set.of("to"));
        String roles = toIndex < endIndex
                ? IntStream.range(toIndex + 1, endIndex)
                        .mapToObj(statement::getWord)
                        .collect(joining())
                : PUBLIC_ROLE;
        boolean includesRunRole = RUN_ROLES.contains(roles);
        policies.add(new Policy(readTableName(statement, 4), includesRunRole ? PUBLIC_ROLE : roles));
        checkSingleRole();
        if (includesRunRole) {
            return statement;
        }
        List<SqlToken> tokens = statement.getTokens();
        int[] tokenIndexes = IntStream.rangeClosed(0, tokens.size())
                .filter(index -> index == tokens.size() || tokens.get(index).isSignificant())
                .toArray();
        return SqlStatement.parseSingle(
                new SqlStatement(tokens.subList(0, tokenIndexes[toIndex])).formatSql() + " TO CURRENT_USER "
                        + new SqlStatement(tokens.subList(tokenIndexes[endIndex], tokens.size())).formatSql(),
                DatabaseEngine.POSTGRESQL);
    }

    /** The union of several roles' policies could allow or hide other rows than those of the application's role. */
    private void checkSingleRole() {
        List<String> roles = policies.stream()
                .filter(policy -> forcedTables.contains(policy.table()))
                .map(Policy::roles)
                .distinct()
                .toList();
        if (roles.size() > 1) {
            throw new InvalidInputException(
                    "the tables with FORCE ROW LEVEL SECURITY have policies for different roles (%s), but the steps run as one role. Keep only the policies that apply to your application's role, and remove their TO clauses"
                            .formatted(String.join("; ", roles)));
        }
    }

    /** Returns the name at or after {@code startIndex}, without its schema and quotes. */
    private static String readTableName(SqlStatement statement, int startIndex) {
        int index = startIndex;
        while (Set.of("if", "exists", "only", ".").contains(statement.getWord(index))
                || statement.getWord(index + 1).equals(".")) {
            index++;
        }
        return StringUtils.strip(statement.getWord(index), "\"");
    }

    /** Returns the index of the first of {@code words}, or else the count of significant tokens. */
    private static int findWordIndex(SqlStatement statement, Set<String> words) {
        int tokenCount = statement.getSignificantTokens().size();
        return IntStream.range(0, tokenCount)
                .filter(index -> words.contains(statement.getWord(index)))
                .findFirst()
                .orElse(tokenCount);
    }
}
