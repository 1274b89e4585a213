package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

/**
 * A user's invariant.
 *
 * @param query each row that it returns is a violation
 * @param assertion a query that must return one row that is true
 */
public record Check(
        @JsonProperty("query") @Shorthand @Nullable String query,
        @JsonProperty("assert") @Nullable String assertion,
        @JsonProperty("origin") Origin origin)
        implements Validatable {
    public static final String HISTORY_TABLE = "lockbench_history";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Check ofQuery(String query) {
        return new Check(query, null, Origin.UNKNOWN);
    }

    @Override
    public void validateSettings() {
        if ((query == null) == (assertion == null)) {
            throw new InvalidInputException("a check is a query that returns the violations, or {assert: QUERY}");
        }
    }

    public String getSql() {
        return assertion != null ? assertion : requireNonNull(query);
    }

    public boolean usesHistory(DatabaseEngine engine) {
        return SqlStatement.parseSingle(getSql(), engine).getSignificantTokens().stream()
                .anyMatch(token -> token.text().matches("(?i)[`\"]?" + HISTORY_TABLE + "[`\"]?"));
    }

    /** Returns the unquoted words, in lower case, that follow neither a dot nor {@code AS}, and so may be keywords. */
    public Set<String> findBareWords(DatabaseEngine engine) {
        List<SqlToken> tokens = SqlStatement.parseSingle(getSql(), engine).getSignificantTokens();
        return IntStream.range(1, tokens.size())
                .filter(index -> tokens.get(index).kind() == SqlToken.Kind.WORD
                        && !tokens.get(index - 1).text().matches("(?i)\\.|as"))
                .mapToObj(index -> tokens.get(index).text().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** Returns the SQL with {@code replacer}'s result in place of each parameter. It receives the name with its colon. */
    public String replaceParameters(DatabaseEngine engine, UnaryOperator<String> replacer) {
        return SqlStatement.parseSingle(getSql(), engine).getTokens().stream()
                .map(token -> token.kind() == SqlToken.Kind.PARAMETER ? replacer.apply(token.text()) : token.text())
                .collect(joining());
    }

    /** Returns whether an unknown outcome can change its result. */
    boolean dependsOnOutcomes(DatabaseEngine engine) {
        return usesHistory(engine)
                || ParameterizedStatement.parse(getSql(), engine).parameterNames().stream()
                        .anyMatch(name -> EnumUtils.isValidEnumIgnoreCase(Status.class, name));
    }

    @JsonValue
    Object toJson() {
        return assertion != null ? Map.of("assert", assertion) : getSql();
    }
}
