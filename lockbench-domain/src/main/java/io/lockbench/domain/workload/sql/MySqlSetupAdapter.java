package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adapts the output of mysqldump. */
final class MySqlSetupAdapter implements SetupAdapter {
    /** The name in ALTER DATABASE is optional, so one of these may come first. */
    private static final List<String> DATABASE_OPTIONS =
            List.of("default", "character", "charset", "collate", "encryption", "read");
    /** The keywords that can precede DEFINER: the statement's verb, or a view's algorithm. */
    private static final List<String> KEYWORDS_BEFORE_DEFINER =
            List.of("create", "replace", "undefined", "merge", "temptable");

    @Override
    public Optional<String> findDatabaseName(SqlStatement statement) {
        return findDatabaseToken(statement).map(name -> name.text().replace("`", ""));
    }

    @Override
    public Optional<SqlStatement> adaptStatement(SqlStatement statement) {
        return isReplicationSetting(statement)
                ? Optional.empty()
                : redirectToOwnSchema(statement).map(MySqlSetupAdapter::removeDefiner);
    }

    /** Returns the name in USE, or in CREATE, ALTER or DROP DATABASE. */
    private static Optional<SqlToken> findDatabaseToken(SqlStatement statement) {
        boolean isDatabaseDdl = Stream.of("create", "alter", "drop")
                .anyMatch(verb -> statement.startsWith(verb, "database") || statement.startsWith(verb, "schema"));
        if (!isDatabaseDdl && !statement.startsWith("use")) {
            return Optional.empty();
        }
        return statement.getSignificantTokens().stream()
                .skip(isDatabaseDdl ? 2 : 1)
                .filter(token -> Stream.of("if", "not", "exists").noneMatch(token::matchesText))
                .findFirst()
                .filter(token -> DATABASE_OPTIONS.stream().noneMatch(token::matchesText));
    }

    /** Substitutes the run's schema for the database that {@code statement} names, and keeps the database options. */
    private static Optional<SqlStatement> redirectToOwnSchema(SqlStatement statement) {
        Optional<SqlToken> name = findDatabaseToken(statement);
        if (name.isEmpty()) {
            return Optional.of(statement);
        }
        List<SqlToken> tokens = statement.getTokens();
        SqlStatement options = new SqlStatement(tokens.subList(tokens.indexOf(name.get()) + 1, tokens.size()));
        if (options.getSignificantTokens().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(SqlStatement.parseSingle("ALTER DATABASE " + options.formatSql(), DatabaseEngine.MYSQL));
    }

    /** A dump of a server with GTIDs sets these, which needs administrative privileges and changes no table. */
    private static boolean isReplicationSetting(SqlStatement statement) {
        return statement.startsWith("set")
                && (statement.containsToken("sql_log_bin") || statement.containsToken("gtid_purged"));
    }

    /** Without {@code DEFINER = account}, a trigger, routine or view belongs to the run's account. */
    private static SqlStatement removeDefiner(SqlStatement statement) {
        List<SqlToken> tokens = statement.getTokens();
        List<SqlToken> retainedTokens = new ArrayList<>();
        boolean mayBeDefiner = false;
        int index = 0;
        while (index < tokens.size()) {
            SqlToken token = tokens.get(index);
            if (mayBeDefiner && token.matchesText("definer")) {
                int equalsIndex = findNextIndex(tokens, index + 1, true);
                index = findNextIndex(tokens, findNextIndex(tokens, equalsIndex + 1, true), false);
            } else {
                retainedTokens.add(token);
                index++;
            }
            if (token.isSignificant()) {
                mayBeDefiner = KEYWORDS_BEFORE_DEFINER.stream().anyMatch(token::matchesText);
            }
        }
        return new SqlStatement(retainedTokens);
    }

    /**
     * Returns the first index from {@code start} whose token's significance equals {@code significant}, or else
     * {@code tokens.size()}.
     */
    private static int findNextIndex(List<SqlToken> tokens, int start, boolean significant) {
        return IntStream.range(start, tokens.size())
                .filter(index -> tokens.get(index).isSignificant() == significant)
                .findFirst()
                .orElse(tokens.size());
    }
}
