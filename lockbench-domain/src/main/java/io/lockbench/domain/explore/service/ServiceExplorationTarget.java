package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.Actor;
import io.lockbench.domain.explore.Execution;
import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.ServiceObservations;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.sql.Branch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the operations of a started service as actors. */
public final class ServiceExplorationTarget implements ExplorationTarget {
    private static final int DEFAULT_PREEMPTION_COUNT = 2;

    private final ServiceContext context;

    /** The columns that the idle service changes, such as a heartbeat's. */
    private Set<String> backgroundColumns = Set.of();

    private List<ServiceObservations.SerialTrace> serialTraces = List.of();
    private @Nullable Obstacle obstacle;

    /** Takes ownership of {@code service}. {@code gate} receives its traffic. */
    public ServiceExplorationTarget(
            ServiceSpec spec, ExploreSettings settings, ExploredService service, TrafficGate gate) {
        this.context = new ServiceContext(spec, service, gate, new TrafficModel(), settings.expireLeases());
    }

    @Override
    public void calibrateActors(List<List<Actor>> actorSets, long deadlineNanos) {
        Calibrator calibrator = new Calibrator(context, deadlineNanos);
        backgroundColumns = calibrator.observeIdleService().findDifferingColumns(RowChanges.NONE);
        obstacle = calibrator
                .observeActors(actorSets.stream().flatMap(List::stream).toList())
                .orElse(null);
        serialTraces = calibrator.getTraces();
    }

    @Override
    public Execution startExecution(List<Actor> actors, boolean shiftsIds, long deadlineNanos) {
        context.service().restoreState(shiftsIds);
        return new ServiceExecution(context, actors, deadlineNanos, context.model()::isBackground, _ -> {});
    }

    @Override
    public Set<String> getBackgroundColumns() {
        return backgroundColumns;
    }

    @Override
    public Optional<ServiceObservations> findObservations() {
        return Optional.of(new ServiceObservations(serialTraces, context.model().listGuesses(), obstacle));
    }

    @Override
    public int getDefaultPreemptionCount() {
        return DEFAULT_PREEMPTION_COUNT;
    }

    @Override
    public boolean usesVariable(String operationName, String variableName) {
        return context.spec().service().usesVariable(operationName, variableName);
    }

    @Override
    public List<Branch> listBranches(String operationName) {
        return context.listBranches(operationName);
    }

    @Override
    public List<String> listColumnNames() {
        return context.service().listColumnNames();
    }

    /** Its code is not visible. */
    @Override
    public boolean mayUseRandomValues() {
        return true;
    }

    @Override
    public boolean canRunBesideCopy() {
        return false;
    }

    @Override
    public void close() {
        context.service().close();
    }
}
