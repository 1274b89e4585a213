package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.http.ServiceAuditClient;
import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.http.ServiceSessions;
import io.lockbench.adapters.jdbc.HistorySpool;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.HistoryRows;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.service.StateSource;
import io.lockbench.domain.workload.sql.CheckAuditor;
import io.lockbench.domain.workload.sql.CheckPort;
import io.lockbench.domain.workload.sql.Variables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a service's {@code state} and runs its {@code checks}, for one trial.
 *
 * @param servers provides the database of the checks if the service has none
 */
record ServiceChecks(
        ServiceSpec spec,
        ServiceRequests requests,
        ServiceSessions sessions,
        ServiceAuditClient auditClient,
        Servers servers) {
    private static final String BEFORE_SUFFIX = "_before";
    private static final String AFTER_SUFFIX = "_after";

    HistorySpool createSpool(long idOffset) {
        return createSpool(idOffset, new ParameterSampler(spec.parameters()));
    }

    HistorySpool createSpool(long idOffset, ParameterSampler sampler) {
        return new HistorySpool(
                new HistoryRows(spec.getMix(), sampler, requests.getTracedNames(), idOffset),
                new CheckAuditor(spec.service().checks(), spec.getEngine()),
                requests.getSecretNames());
    }

    Map<String, @Nullable Object> readState() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        spec.service().state().forEach((name, source) -> values.put(name, readValue(name, source)));
        return values;
    }

    private @Nullable Object readValue(String name, StateSource source) {
        if (source.sql() == null) {
            return auditClient.readState(name, source);
        }
        return Databases.createServiceDatabase(requests.findDatabase().orElseThrow(), requests)
                .readState(name, source.sql(), addResetCaptures(new Variables()), source.origin());
    }

    /** Runs each check once, on an empty history and with {@code state} as both the old and the new state. */
    Map<String, List<Counterexample>> validateChecks(Map<String, @Nullable Object> state) {
        if (spec.service().checks().isEmpty()) {
            return Map.of();
        }
        try (HistorySpool emptyHistory = createSpool(0)) {
            return callWithSession(
                    emptyHistory,
                    database -> new CheckAuditor(spec.service().checks(), spec.getEngine())
                            .validateChecks(database, createVariables(_ -> 0, state, state)));
        }
    }

    Audit auditTrial(
            OrderHistory history,
            HistorySpool spool,
            Map<String, @Nullable Object> stateBefore,
            Map<String, List<Counterexample>> baseline) {
        if (spec.service().checks().isEmpty()) {
            return Audit.of(List.of(), List.of());
        }
        Variables variables = createVariables(history::countOrders, stateBefore, readState());
        return callWithSession(
                spool,
                database -> new CheckAuditor(spec.service().checks(), spec.getEngine())
                        .auditTrial(database, variables, history, baseline));
    }

    private <T> T callWithSession(HistorySpool spool, Function<CheckPort, T> action) {
        ServerUrl url = requests.findDatabase()
                .orElseGet(() -> servers.getDatabase(spec.engine()).url());
        return Databases.createServiceDatabase(url, requests).callWithChecks(spool, action);
    }

    private Variables createVariables(
            ToLongFunction<Status> countByStatus,
            Map<String, @Nullable Object> before,
            Map<String, @Nullable Object> after) {
        Variables variables = addResetCaptures(CheckAuditor.createVariables(countByStatus));
        before.forEach((name, value) -> variables.setBuiltIn(name + BEFORE_SUFFIX, value));
        after.forEach((name, value) -> variables.setBuiltIn(name + AFTER_SUFFIX, value));
        return variables;
    }

    private Variables addResetCaptures(Variables variables) {
        sessions.getResetCaptures().forEach(variables::setBuiltIn);
        return variables;
    }
}
