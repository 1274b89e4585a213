package io.lockbench.app.bootstrap;

import io.lockbench.adapters.http.ServiceRequests;
import io.lockbench.adapters.process.UserCommand;
import io.lockbench.domain.workload.service.ResetStep;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/** Runs the steps of {@code service.reset} that are not requests. */
record ResetStepRunner(ServiceRequests requests, Path scenarioDirectory) implements Consumer<ResetStep> {
    private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(60);

    @Override
    public void accept(ResetStep step) {
        if (step.sql() != null) {
            Databases.createServiceDatabase(requests.findDatabase().orElseThrow(), requests)
                    .runReset(step.sql(), step.origin());
        } else {
            UserCommand.runCommand(
                    step.origin().location() + ": the reset command",
                    step.command(),
                    scenarioDirectory,
                    COMMAND_TIMEOUT,
                    requests::maskSecrets);
        }
    }
}
