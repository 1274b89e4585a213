package io.lockbench.domain.fault;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a fault does, with only the parameters that apply to it. A null duration lasts until the storm ends. */
public sealed interface FaultAction {
    /** Extends the hold of some orders. The load generator applies it, so it needs no {@link FaultPort}. */
    record SlowHold(Duration hold) implements FaultAction {}

    /** An action on a process or a connection. */
    sealed interface External extends FaultAction {}

    record PauseInstance(int instanceIndex, Duration duration) implements External {}

    record KillInstance(int instanceIndex, Duration downtime) implements External {}

    /** Kills the instance immediately after the database commits the next write. */
    record KillAfterCommit(int instanceIndex, Duration downtime) implements External {}

    record KillDatabase(Duration downtime) implements External {}

    record RestartRedis(Duration downtime) implements External {}

    /** Fails over to a replica that has received no writes since the storm started. */
    record FailOverRedis() implements External {}

    record AddLatency(
            Fault.Server server, Duration delay, @Nullable Duration duration) implements External {}

    record Partition(Fault.Server server, Duration duration) implements External {}

    record CutConnections(Fault.Server server) implements External {}

    /** Closes some connections after the database has committed, before the client receives the response. */
    record CutAfterCommit(@Nullable Duration duration) implements External {}
}
