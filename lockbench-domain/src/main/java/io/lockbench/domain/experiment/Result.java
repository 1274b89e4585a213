package io.lockbench.domain.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.invariant.Audit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The complete data of a run, as stored in {@code result.json}. Every report is derived from it.
 *
 * @param environment versions, cores and the servers' durability settings
 * @param warmUpAudits the warm-up audits that found a violation, by variant name; null if there are none
 * @param explorations those of the variants so far; null unless the run is an exploration, which has no trials
 * @param trials the trials in execution order
 */
public record Result(
        @JsonProperty("formatVersion") int formatVersion,
        @JsonProperty("started") Instant started,
        @JsonProperty("state") State state,
        @JsonProperty("error") @Nullable String error,
        @JsonProperty("scenario") Scenario scenario,
        @JsonProperty("environment") Map<String, String> environment,
        @JsonProperty("warmUpAudits") @Nullable Map<String, Audit> warmUpAudits,
        @JsonProperty("explorations") @Nullable List<Exploration> explorations,
        @JsonProperty("trials") List<Trial> trials) {
    public static final int FORMAT_VERSION = 1;

    public Result {
        // Reject an incomplete result file during deserialization instead of during report generation.
        requireNonNull(started, "started");
        requireNonNull(state, "state");
        requireNonNull(scenario, "scenario");
        requireNonNull(environment, "environment");
        requireNonNull(trials, "trials");
    }

    /** The state of a run. {@code RUNNING} in a stored result means that the process was killed. */
    public enum State {
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("finished")
        FINISHED,
        @JsonProperty("interrupted")
        INTERRUPTED,
        @JsonProperty("failed")
        FAILED,
        /** A service that LockBench started exited during a trial. */
        @JsonProperty("service-exited")
        SERVICE_EXITED
    }

    public static Result createInitial(Scenario scenario) {
        return new Result(
                FORMAT_VERSION, Instant.now(), State.RUNNING, null, scenario, Map.of(), null, null, List.of());
    }

    public static Result createInitialExploration(Scenario scenario) {
        return new Result(
                FORMAT_VERSION, Instant.now(), State.RUNNING, null, scenario, Map.of(), null, List.of(), List.of());
    }

    public boolean isExploration() {
        return explorations != null;
    }

    public List<Exploration> listExplorations() {
        return requireNonNullElse(explorations, List.of());
    }

    /** Adds {@code exploration}, or replaces the partial one of its variant. */
    public Result withExploration(Exploration exploration) {
        List<Exploration> updated = new ArrayList<>(listExplorations());
        updated.removeIf(other -> other.variantName().equals(exploration.variantName()));
        updated.add(exploration);
        return new Result(formatVersion, started, state, error, scenario, environment, warmUpAudits, updated, trials);
    }

    public Result withEnvironment(Map<String, String> newEnvironment) {
        return new Result(
                formatVersion, started, state, error, scenario, newEnvironment, warmUpAudits, explorations, trials);
    }

    public Result withTrial(Trial trial) {
        return withTrials(Stream.concat(trials.stream(), Stream.of(trial)).toList());
    }

    /** Replaces the trial that has the variant and number of {@code replacement}. */
    public Result withReplacedTrial(Trial replacement) {
        return withTrials(trials.stream()
                .map(trial -> trial.number() == replacement.number()
                                && trial.variant().equals(replacement.variant())
                        ? replacement
                        : trial)
                .toList());
    }

    public Result withTrials(List<Trial> newTrials) {
        return new Result(
                formatVersion, started, state, error, scenario, environment, warmUpAudits, explorations, newTrials);
    }

    public Result withVariants(List<Variant> variants) {
        return new Result(
                formatVersion,
                started,
                state,
                error,
                scenario.withVariants(variants),
                environment,
                warmUpAudits,
                explorations,
                trials);
    }

    public Result withWarmUpAudit(Variant variant, Audit audit) {
        Map<String, Audit> audits = new LinkedHashMap<>(requireNonNullElse(warmUpAudits, Map.of()));
        audits.put(variant.getName(), audit);
        return new Result(formatVersion, started, state, error, scenario, environment, audits, explorations, trials);
    }

    public Result withState(State newState, @Nullable String newError) {
        return new Result(
                formatVersion, started, newState, newError, scenario, environment, warmUpAudits, explorations, trials);
    }

    /** Returns whether the result has no trials, warm-up violations or explorations. */
    public boolean isEmpty() {
        return trials.isEmpty() && warmUpAudits == null && listExplorations().isEmpty();
    }

    public Optional<Audit> findWarmUpAudit(Variant variant) {
        return Optional.ofNullable(warmUpAudits).map(audits -> audits.get(variant.getName()));
    }

    public List<Trial> getTrials(Variant variant) {
        String name = variant.getName();
        return trials.stream().filter(trial -> trial.variant().equals(name)).toList();
    }
}
