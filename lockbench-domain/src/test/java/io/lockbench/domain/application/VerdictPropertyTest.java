package io.lockbench.domain.application;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.RankingFinding;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.load.SimulatedTarget;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the real load generator, runner and analysis on simulated targets. */
class VerdictPropertyTest {
    private static final int RUN_COUNT = 1_000;
    private static final double ORDERS_PER_SECOND = 50;

    enum Defect {
        NONE,
        VIOLATION,
        BACKLOG,
        FAILURES
    }

    /** Each variant is identified by its pool size, which is its index plus one. */
    private static ScenarioBuilder addVariants(ScenarioBuilder scenario, int count) {
        for (int index = 0; index < count; index++) {
            scenario.poolSize = index + 1;
            scenario.addStrategy("v" + index, "PESSIMISTIC");
        }
        return scenario;
    }

    private static int getVariantIndex(Settings settings) {
        return settings.workload().findPool().orElseThrow().size() - 1;
    }

    /** A variant with a violation or failures is the fastest, so that only its defect can exclude it. */
    private static void configureTarget(SimulatedTarget target, Defect defect, SplittableRandom random) {
        long latencyNanos = random.nextLong(25, defect == Defect.NONE ? 90 : 26) * SimulatedTarget.MS;
        target.orderResponseTime = arrivalNanos -> arrivalNanos + latencyNanos;
        if (defect == Defect.BACKLOG) {
            target.limitThroughput(ORDERS_PER_SECOND / random.nextDouble(1.15, 4));
        } else if (defect == Defect.FAILURES) {
            int period = random.nextInt(2, 99);
            Reason reason = random.nextBoolean() ? Reason.POOL_TIMEOUT : Reason.NO_ANSWER;
            target.reason = order -> order.id() % period == 1 ? reason : Reason.PLACED;
        }
    }

    @Property(seed = "1", tries = RUN_COUNT, generation = GenerationMode.RANDOMIZED)
    void recommendsVariantWithoutDefectIfAndOnlyIfThereIsOne(
            @ForAll @Size(min = 2, max = 3) List<Defect> defects, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.storm = ScenarioBuilder.createOpenLoop(ORDERS_PER_SECOND, Duration.ofSeconds(2));
        scenario.repeats = random.nextInt(1, 3);
        SimulatedWorkload workload = new SimulatedWorkload();
        workload.targetCustomizer =
                (settings, target) -> configureTarget(target, defects.get(getVariantIndex(settings)), random);
        Set<Integer> violatedIndexes = new HashSet<>();
        workload.onAudit = _ -> {
            int index = getVariantIndex(workload.currentSettings);
            TrialBuilder trial = new TrialBuilder();
            // Only the variant's first trial has the violation.
            if (defects.get(index) == Defect.VIOLATION && violatedIndexes.add(index)) {
                trial.loseUpdates();
            }
            return trial.audit;
        };

        Assessment assessment = workload.runScenario(addVariants(scenario, defects.size()));

        assertThat(assessment.rows().stream()
                        .filter(assessment::isRecommended)
                        .map(row -> defects.get(getVariantIndex(row.getVariant().settings()))))
                .isEqualTo(defects.contains(Defect.NONE) ? List.of(Defect.NONE) : List.of());
    }

    @Test
    @Tag("full")
    void callsOneOf15IdenticalVariantsSlowerInAtMost7PercentOfRuns() {
        SplittableRandom random = new SplittableRandom(1);
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.storm = ScenarioBuilder.createBurst(2);
        addVariants(scenario, 15);
        SimulatedWorkload workload = new SimulatedWorkload();
        workload.targetCustomizer = (_, target) -> {
            long latencyNanos = (long) (Math.exp(random.nextGaussian(0, 0.12)) * SimulatedTarget.MS);
            target.orderResponseTime = arrivalNanos -> arrivalNanos + latencyNanos;
        };

        long runsWithSlowerVariant = IntStream.range(0, RUN_COUNT)
                .mapToObj(_ -> (RankingFinding.Recommended)
                        workload.runScenario(scenario).findings().getFirst())
                .filter(ranking ->
                        ranking.tiedNames().size() + ranking.undecidedNames().size() < 14)
                .count();

        assertThat(runsWithSlowerVariant).isLessThanOrEqualTo(RUN_COUNT * 7 / 100);
    }

    @Property(seed = "1", tries = 100)
    void doesNotMistakeSlowTailForBacklog(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.storm = ScenarioBuilder.createOpenLoop(300, Duration.ofSeconds(3));
        SimulatedWorkload workload = new SimulatedWorkload();
        // Log-normal, with a p50 of 30 ms and a p99 of 300 ms.
        workload.targetCustomizer = (_, target) -> target.orderResponseTime =
                arrivalNanos -> arrivalNanos + (long) (30 * Math.exp(random.nextGaussian()) * SimulatedTarget.MS);

        Assessment assessment = workload.runScenario(addVariants(scenario, 1));

        assertThat(((RankingFinding.SingleVariantPassed) assessment.findings().getFirst()).ceiling())
                .isNull();
    }

    @Example
    void rarelyMistakesFewFastAndSlowOrdersForBacklog() {
        SplittableRandom random = new SplittableRandom(1);
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.storm = ScenarioBuilder.createOpenLoop(10, Duration.ofSeconds(2));
        scenario.repeats = 1;
        addVariants(scenario, 1);
        SimulatedWorkload workload = new SimulatedWorkload();
        workload.targetCustomizer = (_, target) -> target.orderResponseTime =
                arrivalNanos -> arrivalNanos + (random.nextBoolean() ? 5 : 250) * SimulatedTarget.MS;

        long backlogCount = IntStream.range(0, 100)
                .mapToObj(_ -> (RankingFinding.SingleVariantPassed)
                        workload.runScenario(scenario).findings().getFirst())
                .filter(finding -> finding.ceiling() != null)
                .count();

        assertThat(backlogCount).isLessThanOrEqualTo(2);
    }
}
