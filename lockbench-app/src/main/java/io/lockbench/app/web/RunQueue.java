package io.lockbench.app.web;

import static java.util.Comparator.comparing;

import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.result.WriterMark;
import io.lockbench.app.bootstrap.ScenarioLauncher;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Names;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import java.nio.file.Path;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Runs scenarios sequentially, because concurrent runs would distort each other's measurements. */
final class RunQueue implements AutoCloseable {
    static final int MAX_WAITING_COUNT = 8;

    private static final Logger LOG = LoggerFactory.getLogger(RunQueue.class);

    private final Servers servers;
    private final StoredRuns storedRuns;
    private final ExecutorService executor = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("runner").factory());
    private final Map<String, ActiveRun> activeRuns = new ConcurrentHashMap<>();
    private final Deque<ActiveRun> queuedRuns = new ConcurrentLinkedDeque<>();

    RunQueue(Servers servers, Path resultsDirectory) {
        this.servers = servers;
        this.storedRuns = new StoredRuns(resultsDirectory);
    }

    synchronized RunView submitRun(Scenario scenario) {
        ScenarioLauncher.checkScenario(scenario, servers.getChoice(), List.of(), Path.of("."));
        if (activeRuns.size() > MAX_WAITING_COUNT) {
            throw new ResponseStatusException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    MAX_WAITING_COUNT + " runs are waiting, which is the limit; cancel one or try later");
        }
        Result initialResult = Result.createInitial(scenario);
        ActiveRun run = new ActiveRun(storedRuns.createRunDirectory(initialResult), initialResult);
        activeRuns.put(run.getId(), run);
        queuedRuns.add(run);
        executor.execute(() -> Optional.ofNullable(queuedRuns.poll()).ifPresent(this::executeRun));
        return run.toView();
    }

    private void executeRun(ActiveRun run) {
        Scenario scenario = run.getPartialResult().scenario();
        // A scenario that kills a server uses dedicated servers, so that the open shops are unaffected.
        boolean killsServer = scenario.anyVariantMatches(
                settings -> settings.hasFault(kind -> kind.killsRedis() || kind.killsDatabase()));
        try (WriterMark _ = new WriterMark(run.directory);
                Servers dedicatedServers = new Servers(servers.getChoice())) {
            new ScenarioLauncher(killsServer ? dedicatedServers : servers, List.of(), Path.of("."))
                    .runScenario(Result.createInitial(scenario), run.directory, run, run.cancelled);
        } catch (RuntimeException e) {
            LOG.error("run {} failed", run.getId(), e);
            run.directory.saveResult(
                    run.getPartialResult().withState(Result.State.FAILED, EnvironmentException.getRootMessage(e)));
        } finally {
            activeRuns.remove(run.getId());
        }
    }

    /** Returns the active and stored runs, newest first. */
    List<RunView> listRuns() {
        // Read the active runs first: otherwise a run that ends concurrently would be listed as interrupted.
        Map<String, RunView> views = new HashMap<>();
        synchronized (this) {
            activeRuns.forEach((id, run) -> views.put(id, run.toView()));
            storedRuns.listRuns().forEach(view -> views.putIfAbsent(view.id(), view));
        }
        return RunSettings.addDifferences(views.values().stream()
                .sorted(comparing(RunView::startTime).reversed())
                .toList());
    }

    RunView getView(String id) {
        ActiveRun run = activeRuns.get(id);
        if (run != null) {
            return run.toView();
        }
        boolean isWriterAlive = storedRuns
                .findRunDirectory(id)
                .filter(WriterMark::isWriterAlive)
                .isPresent();
        return RunView.ofStored(id, readResult(id), isWriterAlive);
    }

    List<ActiveRun.LiveTimeline> getTimelines(String id) {
        ActiveRun run = activeRuns.get(id);
        if (run == null) {
            // Called only to throw a 404 error if the run does not exist.
            readResult(id);
        }
        return run == null ? List.of() : run.getTimelines();
    }

    boolean isActive(String id) {
        return activeRuns.containsKey(id);
    }

    Result readResult(String id) {
        return storedRuns
                .findRunDirectory(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "no such run exists: " + id))
                .readResult();
    }

    RunView cancelRun(String id) {
        ActiveRun run = activeRuns.get(id);
        if (run == null) {
            RunView view = getView(id);
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT,
                    view.external()
                            ? "another process is running it"
                            : "the run has already ended, with state " + Names.toExternalName(view.state()));
        }
        cancelRun(run);
        return getView(id);
    }

    private void cancelRun(ActiveRun run) {
        run.cancelled.complete(true);
        if (queuedRuns.remove(run)) {
            run.directory.saveResult(run.getPartialResult().withState(Result.State.INTERRUPTED, null));
            activeRuns.remove(run.getId());
        }
    }

    @Override
    public void close() {
        queuedRuns.forEach(this::cancelRun);
        activeRuns.values().forEach(this::cancelRun);
        executor.close();
    }
}
