package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.ServiceAuditClient;
import io.lockbench.adapters.jdbc.ServiceDatabase;
import io.lockbench.adapters.jdbc.StockQuery;
import io.lockbench.domain.invariant.AuditCollector;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.service.OrderLookupResults;
import io.lockbench.domain.workload.service.ServiceAuditor;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.StockSource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads a service's {@code stock} and looks up its orders, for one trial.
 *
 * @param database the database of {@code service.stock.sql}
 * @param idOffset added to an order's id to get the id that the service receives
 */
record ServiceStockAudit(
        ServiceSpec spec,
        ServiceAuditClient auditClient,
        Optional<ServiceDatabase> database,
        long idOffset,
        long seed) {
    /** Stores each product's stock in {@code stockLevels}. After a failure, it contains the values read so far. */
    void readStock(Map<Integer, Long> stockLevels) {
        StockSource source = spec.service().stock();
        int productCount = spec.stock().products();
        if (source == null) {
            return;
        }
        if (source.sql() == null) {
            auditClient.readStock(productCount, stockLevels);
        } else {
            stockLevels.putAll(new StockQuery(database.orElseThrow(), source.sql()).readStock(productCount));
        }
    }

    /**
     * Adds the audit of the data that it can read to {@code collector}. Takes the previous trial's units with an unknown
     * outcome, by product, and returns this trial's.
     */
    Map<Integer, Long> auditTrial(
            OrderHistory history,
            Map<Integer, Long> stockBefore,
            Map<Integer, Long> previousUnknownUnits,
            AuditCollector collector) {
        ServiceSettings service = spec.service();
        int quantity = spec.stock().quantity();
        OrderLookupResults lookups = new OrderLookupResults();
        if (service.order() != null) {
            collector.runStep(() -> auditClient.lookUpOrders(history, quantity, idOffset, seed, lookups));
        }
        Map<Integer, Long> stockAfter = new TreeMap<>();
        collector.runStep(() -> readStock(stockAfter));
        Map<Integer, Long> comparableStock = new TreeMap<>(stockBefore);
        comparableStock.keySet().retainAll(stockAfter.keySet());

        ServiceAuditor auditor = new ServiceAuditor(history, quantity, idOffset, previousUnknownUnits);
        collector.addAudit(() -> auditor.auditTrial(
                service.order() == null ? null : lookups.getStoredIds(history),
                service.stock() == null ? null : new ServiceAuditor.Levels(comparableStock, stockAfter)));
        return auditor.getUnknownUnits();
    }
}
