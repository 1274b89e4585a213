package io.lockbench.app.web;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The API representation of a run.
 *
 * @param step the current step; like {@code remainingSeconds}, null unless the run is in progress on this server
 * @param external whether another process is running it
 * @param grade null until it has ended
 * @param differences the settings that set it apart from other runs of its scenario; null except in a list
 */
record RunView(
        @JsonProperty("id") String id,
        @JsonProperty("scenario") String scenario,
        @JsonProperty("state") Phase state,
        @JsonProperty("started") Instant startTime,
        @JsonProperty("trialsDone") int completedTrialCount,
        @JsonProperty("trialsPlanned") int plannedTrialCount,
        @JsonProperty("step") @Nullable String step,
        @JsonProperty("secondsLeft") @Nullable Long remainingSeconds,
        @JsonProperty("error") @Nullable String error,
        @JsonProperty("kind") String kind,
        @JsonProperty("external") boolean external,
        @JsonProperty("grade") RunStatus.@Nullable Grade grade,
        @JsonProperty("variants") List<String> variantNames,
        @JsonIgnore Map<String, String> settings,
        @JsonProperty("differences") @Nullable List<String> differences) {

    /** The lifecycle state. A run is interrupted if it was cancelled or its process terminated. */
    enum Phase {
        @JsonProperty("queued")
        QUEUED,
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("finished")
        FINISHED,
        @JsonProperty("interrupted")
        INTERRUPTED,
        @JsonProperty("failed")
        FAILED
    }

    static RunView of(String id, Result result, Phase phase, @Nullable String step, @Nullable Long remainingSeconds) {
        Scenario scenario = result.scenario();
        boolean isActive = phase == Phase.QUEUED || phase == Phase.RUNNING;
        int validTrialCount =
                (int) result.trials().stream().filter(Trial::isValid).count();
        return new RunView(
                id,
                scenario.name(),
                phase,
                result.started(),
                result.isExploration() ? result.listExplorations().size() : validTrialCount,
                scenario.variants().size() * (result.isExploration() ? 1 : scenario.repeats()),
                step,
                remainingSeconds,
                result.error(),
                describeKind(result),
                phase == Phase.RUNNING && step == null,
                isActive ? null : RunAssessment.of(result).getGrade(),
                scenario.variants().stream().map(Variant::base).distinct().toList(),
                RunSettings.collectSettings(scenario),
                null);
    }

    private static String describeKind(Result result) {
        if (result.isExploration()) {
            return "exploration";
        }
        return result.scenario().isSearch() ? "search" : "load";
    }

    RunView withDifferences(List<String> newDifferences) {
        return new RunView(
                id,
                scenario,
                state,
                startTime,
                completedTrialCount,
                plannedTrialCount,
                step,
                remainingSeconds,
                error,
                kind,
                external,
                grade,
                variantNames,
                settings,
                newDifferences);
    }

    /** Creates the view of a stored run that is not active on this server. */
    static RunView ofStored(String id, Result result, boolean isWriterAlive) {
        Phase phase = switch (result.state()) {
            case FINISHED -> Phase.FINISHED;
            case FAILED, SERVICE_EXITED -> Phase.FAILED;
            case RUNNING -> isWriterAlive ? Phase.RUNNING : Phase.INTERRUPTED;
            case INTERRUPTED -> Phase.INTERRUPTED;
        };
        return of(id, result, phase, null, null);
    }
}
