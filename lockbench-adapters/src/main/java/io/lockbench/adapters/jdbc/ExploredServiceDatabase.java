package io.lockbench.adapters.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.service.ServerRequest;
import io.lockbench.domain.operation.Reason;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The database of a started service, while one variant is explored. */
public final class ExploredServiceDatabase implements AutoCloseable {
    private final ConnectionFactory connections;
    private final ExplorationSupport support;
    private final PooledConnection control;
    private final SandboxState state;
    private final boolean hidesIndirectWrites;
    private final Map<Long, Long> sessionIdsByConnectionId = new HashMap<>();

    ExploredServiceDatabase(SqlSandbox sandbox, Runnable rebuilder) {
        this.connections = sandbox.getConfinedConnections();
        this.support = sandbox.openExplorationSupport();
        this.control = sandbox.openControlConnection(support.getPlanCacheProperties());
        this.hidesIndirectWrites =
                connections.translateFailure("read the service's tables", () -> support.hidesIndirectWrites(control));
        this.state = connections.translateFailure("copy the service's tables", () -> {
            // The service may have reserved ids from these, so they keep their values.
            List<SandboxTable> tables = support.listTables(control).stream()
                    .filter(table -> !IdGeneratorTables.matchesColumns(table.columnNames()))
                    .toList();
            return new SandboxState(
                    sandbox,
                    support,
                    control,
                    tables,
                    support.createRestorer(control, tables, /* keepsIdBlocks= */ true)
                            .orElse(null),
                    rebuilder);
        });
    }

    public void restoreState(boolean shiftsIds) {
        connections.translateFailure("restore the service's tables", () -> {
            state.restoreState(shiftsIds);
            return true;
        });
    }

    /** A table that one of {@code writeStatements} names counts as written. */
    public RowChanges readChanges(Collection<String> writeStatements) {
        return connections.translateFailure(
                "read the service's tables",
                () -> state.readChanges(table -> {
                    Pattern name = Pattern.compile("(?i)\\b"
                            + Pattern.quote(
                                    table.label().substring(table.label().indexOf('.') + 1)) + "\\b");
                    return hidesIndirectWrites || writeStatements.stream().anyMatch(name.asPredicate());
                }));
    }

    public List<String> listColumnNames() {
        return state.listColumnNames();
    }

    /** Takes and returns the ids that the protocol announces. */
    public Map<Long, List<Long>> findLockWaits(Set<Long> connectionIds) {
        Map<Long, Long> connectionIdsBySessionId = new HashMap<>();
        connectionIds.forEach(id ->
                connectionIdsBySessionId.put(sessionIdsByConnectionId.computeIfAbsent(id, support::findSessionId), id));
        return support.findLockWaits(connectionIdsBySessionId.keySet()).entrySet().stream()
                .collect(toMap(
                        wait -> requireNonNull(connectionIdsBySessionId.get(wait.getKey())),
                        wait -> wait.getValue().stream()
                                .flatMap(id -> Stream.ofNullable(connectionIdsBySessionId.get(id)))
                                .toList()));
    }

    public Duration getDeadlockTimeout() {
        return support.getDeadlockTimeout();
    }

    public Reason classifyError(ServerRequest.ServerError error) {
        return SqlErrors.toUserSqlFailure(
                        connections.dialect(), new SQLException(error.message(), error.sqlState(), error.vendorCode()))
                .getReason();
    }

    @Override
    public void close() {
        control.abortConnection();
        support.close();
    }
}
