package io.lockbench.domain.workload.service;

import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Names;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.workload.sql.SetupItem;
import java.time.Duration;
import java.util.List;

/** Rejects the settings that contradict {@code service.command}. Keys are relative to the scenario's root. */
public final class StartedServiceRules {
    private static final String DATABASE_ADVICE =
            "needs a database, but service.env uses no ${database.*} variable, so LockBench starts none for the service";

    private StartedServiceRules() {}

    /** Throws {@link InvalidSettingException} for the first problem. */
    public static void checkSettings(
            ServiceSettings service, List<SetupItem> setup, Duration latency, List<Fault> faults) {
        ServiceCommand command = service.getCommand();
        InvalidSettingException.rejectIf(
                service.database() != null,
                "service.database",
                "cannot be combined with service.command, because LockBench restores only a database that it started. Pass ${database.url} in service.env");
        InvalidSettingException.rejectIf(
                service.trust() != null,
                "service.trust",
                "cannot be combined with service.command, because a started service gets plain HTTP on loopback");
        InvalidSettingException.rejectIf(
                faults.stream().anyMatch(fault -> fault.kind() == Fault.Kind.SLOW_HOLD),
                "faults",
                "has slow-hold, which needs a hold that LockBench runs, but a service runs its own code. Use pause-instance or latency");
        if (command.usesDatabase()) {
            return;
        }
        InvalidSettingException.rejectIf(!setup.isEmpty(), "sql.setup", DATABASE_ADVICE);
        InvalidSettingException.rejectIf(
                service.stock() != null && service.stock().sql() != null, "service.stock.sql", DATABASE_ADVICE);
        InvalidSettingException.rejectIf(latency.isPositive() && !command.usesRedis(), "latency", DATABASE_ADVICE);
        for (Fault fault : faults) {
            boolean acceptsRedis = fault.kind().needsProxy()
                    && !fault.kind().watchesCommits()
                    && (fault.server() == null || fault.server() == Fault.Server.BOTH);
            boolean isPossible = fault.needsRedis()
                    || (fault.targetsInstance() && !fault.kind().watchesCommits())
                    || (acceptsRedis && command.usesRedis());
            InvalidSettingException.rejectIf(
                    !isPossible,
                    "faults",
                    "has %s, which %s".formatted(Names.toExternalName(fault.kind()), DATABASE_ADVICE));
        }
    }
}
