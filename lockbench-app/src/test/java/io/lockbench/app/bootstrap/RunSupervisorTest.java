package io.lockbench.app.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import io.lockbench.domain.application.RunScenario;
import io.lockbench.domain.application.SimulatedWorkload;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunSupervisorTest {
    private final SimulatedWorkload workload = new SimulatedWorkload();
    private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

    @TempDir
    private Path parentDirectory;

    /** Runs three trials, and returns the result that is stored in the run directory. */
    private Result superviseRun() {
        Result initialResult = Result.createInitial(
                ScenarioBuilder.withStrategies("PESSIMISTIC").buildScenario());
        RunDirectory directory = RunDirectory.createIn(parentDirectory, initialResult);
        new RunSupervisor(initialResult, directory, Duration.ofMinutes(1), () -> {})
                .superviseRun(
                        store -> new RunScenario(workload, workload.cpuMeter, workload)
                                .runScenario(initialResult, store),
                        cancelled,
                        new CompletableFuture<>());
        return directory.readResult();
    }

    @Test
    void cancellationKeepsFinishedTrialsAndCleansUpCurrentOne() {
        workload.onAudit = number -> {
            if (number == 3) {
                cancelled.complete(true);
                Waits.sleep(Duration.ofHours(1));
            }
            return Audit.of(Rule.STOCK_RULES, List.of());
        };

        Result result = superviseRun();

        assertThat(result.state()).isEqualTo(Result.State.INTERRUPTED);
        assertThat(result.trials()).hasSize(2);
        assertThat(workload.closedCount).isEqualTo(3);
    }

    @Test
    void environmentFailureKeepsFinishedTrialsAndCause() {
        workload.onPrepare = number -> {
            if (number == 2) {
                throw new EnvironmentException("the disk is full");
            }
        };

        assertThat(superviseRun())
                .extracting(
                        Result::state, Result::error, result -> result.trials().size())
                .containsExactly(Result.State.FAILED, "the disk is full", 1);
    }
}
