package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import io.lockbench.domain.workload.order.OrderResult;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A started service and its data, for one variant. One thread calls it. */
public interface ExploredService extends AutoCloseable {

    /** Restores the database and Redis. With {@code shiftsIds}, the id generators are then advanced. */
    void restoreState(boolean shiftsIds);

    /** Sends the requests of {@code actor} to its instance. {@code callback} runs on another thread. */
    void startActor(Actor actor, ParameterSampler sampler, Consumer<OrderResult> callback);

    /** Completes exceptionally if an actor cannot end, as when a capture never matches. */
    CompletableFuture<?> getFailure();

    /** Returns the blockers of each of {@code sessionIds} that waits for a lock, by {@link ServerRequest.Channel#serverSessionId}. */
    Map<Long, List<Long>> findLockWaits(Set<Long> sessionIds);

    Duration getDeadlockTimeout();

    Reason classifyError(ServerRequest.ServerError error);

    /** Keeps every Redis key that has a time to live from expiring by itself. Returns those keys. */
    List<String> freezeLeases();

    void expireLease(String key);

    /** Returns how the rows and the Redis keys have changed. {@code statements} are those that may have written. */
    RowChanges readChanges(Collection<String> statements);

    List<String> listColumnNames();

    /** Returns the violations of the scenario's checks. */
    List<Violation> runChecks(ParameterSampler sampler, Map<Order, OrderResult> results);

    String redactSecrets(String text);

    @Override
    void close();
}
