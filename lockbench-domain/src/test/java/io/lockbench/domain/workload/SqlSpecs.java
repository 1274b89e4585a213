package io.lockbench.domain.workload;

import io.lockbench.domain.Durations;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.AdmissionSettings;
import io.lockbench.domain.workload.order.Backoff;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.DatabaseSettings;
import io.lockbench.domain.workload.order.Hold;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.PoolSettings;
import io.lockbench.domain.workload.order.RetrySettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.sql.SqlOperation;
import io.lockbench.domain.workload.sql.Transaction;
import java.util.List;
import java.util.Map;

/** Creates {@code sql} workloads with no YAML parser. */
public final class SqlSpecs {
    private SqlSpecs() {}

    public static SqlSpec createSpec(Map<String, SqlOperation> operations, Map<String, Parameter> parameters) {
        return new SqlSpec(
                DatabaseEngine.MYSQL,
                null,
                new Transaction(
                        DatabaseSettings.Isolation.READ_COMMITTED,
                        Transaction.Retry.NEW_TRANSACTION,
                        Transaction.Schema.SHARED,
                        null,
                        List.of(),
                        List.of(),
                        null,
                        List.of()),
                operations,
                parameters,
                new StockSettings(1, 1, 1, StockSettings.Keys.UNIFORM, 1),
                Hold.NONE,
                Deployment.Threads.VIRTUAL,
                new PoolSettings(1, Durations.MINUTE, 0),
                new RetrySettings(Backoff.NONE, Durations.MINUTE, Durations.MINUTE, null),
                new LockSettings(Durations.MINUTE, Durations.MINUTE, false, false, false),
                new AdmissionSettings(null, 0));
    }
}
