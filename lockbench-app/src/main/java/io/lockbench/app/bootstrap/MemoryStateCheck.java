package io.lockbench.app.bootstrap;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.StockSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Detects state in a started service's memory, which a restore does not reset: a value that the service reports over
 * HTTP is then not the same before each trial, or the service refuses orders that the restored data allows.
 */
final class MemoryStateCheck {
    private final Map<List<?>, Object> initialValues = new HashMap<>();
    private final Set<ServiceSpec> specsWithPlacedOrders = new HashSet<>();

    /** Throws {@link InvalidInputException} if a value differs from the one before an earlier trial, unless the processes are new. */
    void checkValues(
            ServiceSpec spec,
            Map<Integer, Long> stockLevels,
            Map<String, @Nullable Object> state,
            boolean hasNewProcesses) {
        StockSource stock = spec.service().stock();
        if (stock != null && stock.sql() == null) {
            stockLevels.forEach((product, level) -> {
                Object initialLevel = recordValue(spec, List.of(stock, product), level);
                if (!hasNewProcesses && !initialLevel.equals(level)) {
                    throw createError(
                            stock.origin(),
                            "service.stock of product %s is %s after the restore, but was %s before an earlier trial"
                                    .formatted(product, level, initialLevel));
                }
            });
        }
        spec.service().state().forEach((name, source) -> {
            Object value = state.get(name);
            // The message omits the values, which may be secret.
            if (source.sql() == null
                    && value != null
                    && !recordValue(spec, source, value).equals(value)
                    && !hasNewProcesses) {
                throw createError(
                        source.origin(),
                        "service.state.%s has another value after the restore than before an earlier trial"
                                .formatted(name));
            }
        });
    }

    /** Throws {@link InvalidInputException} if every order was refused, although the same requests were placed earlier. */
    void checkOutcomes(ServiceSpec spec, OrderHistory history, boolean hasNewProcesses) {
        long refusedCount = history.countOrders(Status.SOLD_OUT) + history.countOrders(Status.REJECTED);
        if (history.countOrders(Status.PLACED) > 0) {
            specsWithPlacedOrders.add(spec);
        } else if (!hasNewProcesses
                && refusedCount > 0
                && refusedCount == history.getLastId()
                && specsWithPlacedOrders.contains(spec)) {
            throw createError(
                    spec.service().origin(),
                    "all %s orders were sold-out or rejected after the restore, but an earlier storm placed orders"
                            .formatted(refusedCount));
        }
    }

    /** Returns the first value of {@code source} among the variants that prepare a trial and read it in the same way. */
    private Object recordValue(ServiceSpec spec, Object source, Object value) {
        ServiceSettings service = spec.service();
        return initialValues.computeIfAbsent(
                List.of(
                        source,
                        service.listResetSteps(),
                        service.headers(),
                        service.login(),
                        service.login().isEmpty() ? Map.of() : spec.parameters()),
                _ -> value);
    }

    private static InvalidInputException createError(Origin origin, String problem) {
        return origin.createError(
                problem
                        + ". The service probably keeps state in memory, which would make the audit wrong. Set service.restart: true, or add a service.reset that clears the state");
    }
}
