package io.lockbench.domain.workload.sql;

import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.OrderContext;

/** Provides the connections of a user's operations. */
public interface SessionSource {
    /** Borrows a connection in autocommit mode, with the schema that the order is to use. */
    TransactionPort.Session openSession(OrderContext context, DatabaseSettings.Isolation isolation);
}
