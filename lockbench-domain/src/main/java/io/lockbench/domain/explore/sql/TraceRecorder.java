package io.lockbench.domain.explore.sql;

import io.lockbench.domain.Names;
import io.lockbench.domain.Secret;
import io.lockbench.domain.explore.TraceEvent;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.SqlLiterals;
import io.lockbench.domain.workload.sql.StatementKind;
import io.lockbench.domain.workload.sql.StatementResult;
import io.lockbench.domain.workload.sql.Variables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Collects the events of one actor, with its secrets masked. Not thread-safe. */
final class TraceRecorder {
    private final char actor;
    private final UnaryOperator<String> redactor;
    private List<TraceEvent> events = new ArrayList<>();

    TraceRecorder(char actor, UnaryOperator<String> redactor) {
        this.actor = actor;
        this.redactor = redactor;
    }

    String redactText(String text) {
        return redactor.apply(text);
    }

    void recordStatement(String text, StatementKind kind, StatementResult result, List<Variables.Column> firstRow) {
        events.add(
                switch (result) {
                    case StatementResult.Success(int rowCount) ->
                        new TraceEvent.Statement(
                                actor,
                                text,
                                firstRow.isEmpty() && kind != StatementKind.WRITE && kind != StatementKind.NESTED_WRITE
                                        ? null
                                        : rowCount,
                                rowCount > 0 ? formatRow(firstRow) : Map.of(),
                                null);
                    case StatementResult.Failure failure -> createFailure(text, failure.reason(), failure.error());
                });
    }

    private Map<String, String> formatRow(List<Variables.Column> row) {
        Map<String, String> values = new LinkedHashMap<>();
        row.forEach(column -> values.put(
                column.name(),
                Secret.NAME_PATTERN.matcher(column.name()).find()
                        ? Secret.MASK
                        : redactText(SqlLiterals.formatLiteral(column.value()))));
        return values;
    }

    /** Runs {@code command}, a commit or a rollback, and records its result. */
    void recordCommand(String text, Runnable command) {
        try {
            command.run();
            events.add(new TraceEvent.Statement(actor, text, null, Map.of(), null));
        } catch (AttemptFailedException failure) {
            events.add(createFailure(text, failure.getReason(), failure.getError()));
            throw failure;
        }
    }

    private TraceEvent createFailure(String text, Reason reason, @Nullable ErrorInfo error) {
        String message = error == null ? Names.toExternalName(reason) : redactText(error.toMessage());
        return new TraceEvent.Statement(actor, text, null, Map.of(), new TraceEvent.Failure(reason, message));
    }

    void recordBranch(Branch branch) {
        events.add(new TraceEvent.BranchTaken(actor, branch));
    }

    void recordEnd(OrderResult result) {
        events.add(new TraceEvent.End(
                actor,
                result.reason(),
                result.error() == null ? null : redactText(result.error().toMessage())));
    }

    /** Returns the events since the previous call. */
    List<TraceEvent> takeEvents() {
        List<TraceEvent> taken = events;
        events = new ArrayList<>();
        return taken;
    }
}
