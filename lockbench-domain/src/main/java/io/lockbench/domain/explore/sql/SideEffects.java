package io.lockbench.domain.explore.sql;

import io.lockbench.domain.workload.SqlSpec;
import io.lockbench.domain.workload.sql.ParameterizedStatement;
import io.lockbench.domain.workload.sql.SetupScript;
import io.lockbench.domain.workload.sql.StatementKind;
import io.lockbench.domain.workload.sql.Transaction;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a scenario's SQL may do besides changing rows, judged from its text. In doubt, each answer is true. */
public final class SideEffects {
    private static final Pattern ROUTINE_DEFINITION =
            Pattern.compile("(?i)^[^(]*\\bcreate\\b[^(]*\\b(function|procedure|trigger)\\b");
    private static final Pattern SCHEMA_CHANGE =
            Pattern.compile("(?i)\\b(truncate|alter|drop|refresh|rename|create\\s+(table|sequence|index))\\b");
    private static final Pattern PLAIN_STATEMENT = Pattern.compile("(?i)^(select|insert|update|delete|with)\\b");
    private static final Pattern SESSION_STATE = Pattern.compile(
            "(?i)@|set_config|setseed|currval|lastval|last_insert_id|advisory|get_lock|\\b(temp|temporary|cache)\\b");
    private static final Pattern RANDOM_FUNCTION = Pattern.compile("(?i)rand|uuid");

    private final Transaction.Schema schema;
    private final List<ParameterizedStatement> steps;
    private final List<String> setup;

    public SideEffects(SqlSpec spec) {
        this.schema = spec.transaction().schema();
        this.steps = spec.compileOperations().stream()
                .flatMap(operation -> operation.listStatements().stream())
                .toList();
        this.setup = SetupScript.parseStatements(spec.listSetupItems(), spec.engine()).stream()
                .map(item -> item.statement().formatSql())
                .toList();
    }

    /** Returns whether restoring the rows of the shared schema may not undo an operation. */
    public boolean mayChangeSchema() {
        Stream<String> routines = Stream.concat(
                setup.stream().filter(ROUTINE_DEFINITION.asPredicate()),
                steps.stream().filter(step -> step.kind().isCall()).map(ParameterizedStatement::sql));
        return schema == Transaction.Schema.POOLED
                || steps.stream()
                        .anyMatch(step ->
                                step.kind() == StatementKind.DDL || step.kind() == StatementKind.TRANSACTIONAL_DDL)
                || routines.anyMatch(SCHEMA_CHANGE.asPredicate());
    }

    /** Returns whether an operation may leave state in its session, or read what an earlier one left. */
    public boolean mayChangeSession() {
        return schema != Transaction.Schema.SHARED
                || !steps.stream().map(ParameterizedStatement::sql).allMatch(PLAIN_STATEMENT.asPredicate())
                || setup.stream().anyMatch(ROUTINE_DEFINITION.asPredicate())
                || streamAllSql().anyMatch(SESSION_STATE.asPredicate());
    }

    /** Returns whether its statements can be prepared. JDBC's escape for the operator {@code ?} does not survive that twice. */
    public boolean allowsPlanCache() {
        return !mayChangeSchema()
                && !mayChangeSession()
                && steps.stream().flatMap(step -> step.fragments().stream()).noneMatch(text -> text.contains("??"));
    }

    boolean mayUseRandomValues() {
        return streamAllSql().anyMatch(RANDOM_FUNCTION.asPredicate());
    }

    private Stream<String> streamAllSql() {
        return Stream.concat(setup.stream(), steps.stream().map(ParameterizedStatement::sql));
    }
}
