package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.activity.ServerSample;
import io.lockbench.domain.activity.SessionMonitor;
import io.lockbench.domain.activity.Visibility;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Samples the performance schema, or else the process list, and reads InnoDB's latest deadlock. */
final class MySqlSessionMonitor implements SessionMonitor {
    private final MonitorConnection connection;
    private final MySqlTarget target;
    private boolean started;
    private boolean sawSession;

    /** Null if the account cannot read it. */
    private @Nullable String initialDeadlockReport;

    /** Null if the performance schema cannot be read. */
    private @Nullable PerformanceSchemaSampler sampler;

    private @Nullable MySqlDeadlockCounter deadlockCounter;

    MySqlSessionMonitor(MonitorConnection connection, MySqlTarget target) {
        this.connection = connection;
        this.target = target;
    }

    @Override
    public ServerSample readSample() {
        if (!started) {
            initialDeadlockReport = readDeadlockReport().orElse(null);
            sampler = PerformanceSchemaSampler.openSampler(connection, target).orElse(null);
            started = true;
        }
        ServerSample sample = sampler == null ? ProcessList.readSample(connection, target) : sampler.readSample();
        if (sampler != null && deadlockCounter == null) {
            deadlockCounter = new MySqlDeadlockCounter(connection, target, sampler.getTargetThreadIds());
        }
        sawSession |= !sample.sessions().isEmpty();
        return sample;
    }

    @Override
    public Set<Visibility> listUnavailable() {
        Set<Visibility> unavailable =
                new HashSet<>(sampler == null ? ProcessList.UNAVAILABLE : sampler.listUnavailable());
        if (!sawSession) {
            unavailable.add(Visibility.SESSIONS);
        }
        if (initialDeadlockReport == null) {
            unavailable.add(Visibility.DEADLOCKS);
        }
        return unavailable;
    }

    @Override
    public Optional<Long> countDeadlocks() {
        if (sampler == null || deadlockCounter == null || !sawSession) {
            return Optional.empty();
        }
        try {
            return deadlockCounter.countDeadlocks(sampler.getTargetThreadIds());
        } catch (EnvironmentException serverDown) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Deadlock> findLatestDeadlock() {
        if (initialDeadlockReport == null) {
            return Optional.empty();
        }
        try {
            return readDeadlockReport()
                    .filter(report -> !report.equals(initialDeadlockReport))
                    .flatMap(report -> MySqlDeadlocks.parseDeadlock(report, target));
        } catch (EnvironmentException serverDown) {
            return Optional.empty();
        }
    }

    private Optional<String> readDeadlockReport() {
        return InnoDbStatus.readStatus(connection).map(InnoDbStatus::getDeadlockReport);
    }

    @Override
    public void close() {
        connection.close();
    }
}
