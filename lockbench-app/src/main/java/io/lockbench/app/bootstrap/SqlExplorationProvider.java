package io.lockbench.app.bootstrap;

import io.lockbench.adapters.jdbc.JdbcExplorationDatabase;
import io.lockbench.adapters.jdbc.SqlSandbox;
import io.lockbench.adapters.process.Server;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.application.ExplorationProvider;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.explore.ExplorationTarget;
import io.lockbench.domain.explore.ExploreSettings;
import io.lockbench.domain.explore.sql.SqlExplorationTarget;
import io.lockbench.domain.workload.SqlSpec;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Creates a sandbox for each variant of a sql scenario that is explored. */
final class SqlExplorationProvider implements ExplorationProvider {
    private final Servers servers;
    private final Scenario scenario;

    /** On private servers. They are dropped when the next is created, so the last one does not delay the verdict. */
    private final Queue<SqlSandbox> usedSandboxes = new ConcurrentLinkedQueue<>();

    SqlExplorationProvider(Servers servers, Scenario scenario) {
        this.servers = servers;
        this.scenario = scenario;
    }

    /** Throws {@link InvalidInputException} for settings under which an actor would wait outside the server. */
    static void checkSettings(SqlSpec spec, ExploreSettings settings) {
        Integer schemaCount = spec.transaction().schemas();
        if (schemaCount != null && schemaCount < settings.getActorCount()) {
            throw new InvalidInputException(
                    "explore needs a schema for each of the %s actors, but transaction.schemas is %s"
                            .formatted(settings.getActorCount(), schemaCount));
        }
    }

    @Override
    public Map<String, String> readEnvironment() {
        return EnvironmentInfo.collectDatabaseProperties(
                servers,
                scenario.listEngines().stream()
                        .map(engine -> servers.getDatabase(engine).url())
                        .toList());
    }

    @Override
    public ExplorationTarget openTarget(Settings settings) {
        for (SqlSandbox used = usedSandboxes.poll(); used != null; used = usedSandboxes.poll()) {
            used.close();
        }
        ExploreSettings explore = settings.getExploreOrDefault();
        SqlSpec spec = ((SqlSpec) settings.workload()).withSetup(explore.setup());
        // No more schemas than actors are in use at once.
        int schemaCount = spec.transaction().schemas() == null ? 0 : explore.getActorCount();
        Server server = servers.getDatabase(spec.engine());
        SqlSandbox sandbox =
                new SqlSandbox(Databases.createConnectionFactory(server.url()), spec.listSetupItems(), schemaCount);
        return Cleanup.undoOnFailure(sandbox::close, () -> {
            sandbox.createSchemas();
            return new SqlExplorationTarget(
                    spec,
                    explore.getActorCount(),
                    new JdbcExplorationDatabase(
                            sandbox,
                            spec,
                            server.process() == null ? sandbox::close : () -> usedSandboxes.add(sandbox)));
        });
    }

    @Override
    public void close() {}
}
