package io.lockbench.domain.experiment;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Durations;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;
import org.apache.commons.rng.simple.RandomSource;

/** The queue of a run's remaining warm-ups and trials, with an estimate of their duration. */
public final class Plan {
    private static final double SETUP_SECONDS = 0.3;
    private static final double RESTART_SECONDS = 3;

    /** The approximate time of a durable commit on a contended row. Used only to estimate the remaining time. */
    private static final double COMMIT_SECONDS = 0.002;

    /** Round 0 is the warm-up. */
    public record Step(Variant variant, int round) {
        public boolean isWarmUp() {
            return round == 0;
        }
    }

    private final Deque<Step> steps = new ArrayDeque<>();
    private final Map<String, Double> measuredSeconds = new HashMap<>();

    /** Each round runs every variant once, in a seeded random order, so that performance drift biases none. */
    public Plan(Scenario scenario) {
        UniformRandomProvider random = RandomSource.SPLIT_MIX_64.create(scenario.seed());
        Set<Object> warmUpKeys = new HashSet<>();
        for (Variant variant : scenario.variants()) {
            Settings settings = variant.settings();
            if (settings.needsWarmUp() && warmUpKeys.add(settings.workload().getWarmUpKey(variant.base()))) {
                steps.add(new Step(variant, 0));
            }
        }
        for (int round = 1; round <= scenario.repeats(); round++) {
            List<Variant> variants = new ArrayList<>(scenario.variants());
            ListSampler.shuffle(random, variants);
            for (Variant variant : variants) {
                steps.add(new Step(variant, round));
            }
        }
    }

    /** Creates a plan that runs exactly {@code initialSteps}, in order. */
    public Plan(List<Step> initialSteps) {
        steps.addAll(initialSteps);
    }

    /** Returns a plan with only the warm-ups and the first trial of each variant. */
    public Plan getFirstRound() {
        return new Plan(steps.stream().filter(step -> step.round() <= 1).toList());
    }

    public Optional<Step> getCurrentStep() {
        return Optional.ofNullable(steps.peekFirst());
    }

    public void completeStep(Duration elapsed) {
        Step step = steps.removeFirst();
        if (!step.isWarmUp()) {
            measuredSeconds.put(step.variant().getName(), Durations.toSeconds(elapsed));
        }
    }

    public void repeatLater(Step step) {
        steps.addLast(step);
    }

    public Duration estimateRemainingTime() {
        return Duration.ofMillis(Math.round(
                1000 * steps.stream().mapToDouble(this::estimateStepSeconds).sum()));
    }

    private double estimateStepSeconds(Step step) {
        Variant variant = step.variant();
        if (step.isWarmUp()) {
            return estimateSecondsFromSettings(variant.settings().toWarmUpSettings(), variant.traits());
        }
        double idleSeconds = step.round() == 1
                ? Durations.toSeconds(variant.settings().probe().getIdleDuration())
                : 0;
        return measuredSeconds.getOrDefault(
                variant.getName(), idleSeconds + estimateSecondsFromSettings(variant.settings(), variant.traits()));
    }

    private static double estimateSecondsFromSettings(Settings settings, Traits traits) {
        StormSettings storm = settings.storm();
        int concurrency = traits.holdConcurrency() == Traits.HoldConcurrency.OVERLAPPING
                ? storm.getMaxInFlight()
                : Math.min(storm.getMaxInFlight(), settings.getStock().products());
        double workSeconds =
                storm.getExpectedCount() * (COMMIT_SECONDS + Durations.toSeconds(settings.getHold()) / concurrency);
        double stormSeconds = Durations.toSeconds(storm.getLength());
        double maxSeconds = storm.toLoadSpec() instanceof LoadSpec.ClosedLoop
                ? workSeconds
                : stormSeconds + Durations.toSeconds(storm.deadline());
        double faultSeconds = settings.faults().stream()
                .mapToDouble(fault -> Durations.toSeconds(requireNonNullElse(fault.duration(), Duration.ZERO))
                        + (fault.kind().killsInstance() || fault.kind().killsDatabase() ? RESTART_SECONDS : 0))
                .sum();
        return SETUP_SECONDS + faultSeconds + Math.max(stormSeconds, Math.min(workSeconds, maxSeconds));
    }
}
