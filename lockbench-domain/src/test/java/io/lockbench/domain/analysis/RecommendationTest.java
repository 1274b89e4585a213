package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.ScenarioBuilder.withStrategies;
import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.lockbench.domain.application.SimulatedWorkload;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.operation.PoolCounts;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecommendationTest {
    private static final Consumer<TrialBuilder> HIGH_GOODPUT = trials -> trials.goodputs = new double[] {199, 200, 201};
    private static final Consumer<TrialBuilder> NOISY_GOODPUT = trials -> trials.goodputs = new double[] {90, 105, 120};

    private static RankingFinding.Recommended getRecommendation(Assessment assessment) {
        return assessment.findings().stream()
                .filter(RankingFinding.Recommended.class::isInstance)
                .map(RankingFinding.Recommended.class::cast)
                .findFirst()
                .orElseThrow();
    }

    /** Ranks OPTIMISTIC, with default trials, against PESSIMISTIC, with customized trials. */
    private static RankingFinding.Recommended rankTwoStrategies(Consumer<TrialBuilder> customizer) {
        return getRecommendation(assessRun(withStrategies("OPTIMISTIC", "PESSIMISTIC"), "PESSIMISTIC", customizer));
    }

    @Test
    void recommendsFastestCorrectVariant() {
        RankingFinding.Recommended recommended = rankTwoStrategies(HIGH_GOODPUT);

        assertThat(recommended.best().name()).isEqualTo("PESSIMISTIC");
        assertThat(recommended.tiedNames()).isEmpty();
    }

    @Test
    void reportsInsignificantDifferenceAsTie() {
        assertThat(rankTwoStrategies(NOISY_GOODPUT).tiedNames()).containsExactly("OPTIMISTIC");
    }

    @Test
    void breaksTieByReadLatency() {
        assertThat(rankTwoStrategies(NOISY_GOODPUT.andThen(trials -> trials.readMillis = 25))
                        .best()
                        .name())
                .isEqualTo("OPTIMISTIC");
    }

    @Test
    void doesNotRecommendFasterVariantThatStallsReads() {
        RankingFinding.Recommended recommended =
                rankTwoStrategies(HIGH_GOODPUT.andThen(trials -> trials.readMillis = 2_000));

        assertThat(recommended.best().name()).isEqualTo("OPTIMISTIC");
        assertThat(recommended.passedOver())
                .extracting(RankingFinding.FasterVariant::name, RankingFinding.FasterVariant::drawback)
                .containsExactly(tuple("PESSIMISTIC", Drawback.STALLS_READS));
    }

    @Test
    void doesNotRecommendFasterVariantWithFailures() {
        assertThat(Stream.<Consumer<TrialBuilder>>of(
                        trials -> trials.failOrders(2),
                        trials -> trials.failedReadCount = 2,
                        TrialBuilder::loseUpdates))
                .map(failure ->
                        rankTwoStrategies(HIGH_GOODPUT.andThen(failure)).best().name())
                .containsOnly("OPTIMISTIC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SYNCHRONIZED", "REDIS_DISTRIBUTED"})
    void passesOverFasterStrategyThatCanLoseData(String strategy) {
        RankingFinding.Recommended recommended =
                getRecommendation(assessRun(withStrategies(strategy, "GATED_PESSIMISTIC"), strategy, HIGH_GOODPUT));

        assertThat(recommended.best().name()).isEqualTo("GATED_PESSIMISTIC");
        assertThat(recommended.passedOver())
                .map(RankingFinding.FasterVariant::drawback)
                .containsExactly(Drawback.CAN_LOSE_DATA);
    }

    @Test
    void passesOverFasterVariantThatDeadlocks() {
        assertThat(rankTwoStrategies(HIGH_GOODPUT.andThen(trials -> trials.deadlocks = 1))
                        .best()
                        .name())
                .isEqualTo("OPTIMISTIC");
    }

    @Test
    void excludesVariantWithMoreDeadlocksThanOrders() {
        Assessment assessment = TrialBuilder.assessRun(
                ScenarioBuilder.withStrategies("NO_LOCK", "PESSIMISTIC"),
                "PESSIMISTIC",
                trials -> trials.deadlocks = 2);

        assertThat(assessment.rows()).noneMatch(assessment::isRecommended);
        assertThat(Exclusion.findExclusion(assessment.rows().getLast())).contains(Exclusion.DEADLOCKS);
    }

    @Test
    void doesNotRankVariantWhoseIntervalAllowsTwiceAsSlow() {
        RankingFinding.Recommended recommended =
                rankTwoStrategies(trials -> trials.goodputs = new double[] {60, 100, 145});

        assertThat(recommended.tiedNames()).isEmpty();
        assertThat(recommended.undecidedNames()).containsExactly("OPTIMISTIC");
    }

    @Test
    void recommendsSmallestOfTiedPoolsWithItsUse() {
        ScenarioBuilder scenario = new ScenarioBuilder();
        for (int size : List.of(20, 5, 2)) {
            scenario.poolSize = size;
            scenario.addStrategy("pool " + size, "PESSIMISTIC");
        }

        RankingFinding.Recommended recommended = getRecommendation(Assessment.of(TrialBuilder.buildResult(
                scenario.buildScenario(),
                Map.of(
                        "pool 20",
                        NOISY_GOODPUT,
                        "pool 5",
                        trials -> trials.poolCounts = new PoolCounts(3, 0),
                        "pool 2",
                        trials -> trials.goodputs = new double[] {49, 50, 51}))));

        assertThat(recommended.best().pool()).isEqualTo(new VariantFacts.PoolUse(5, 1, 3));
        assertThat(recommended.smallestTiedPool()).isTrue();
    }

    @Test
    void recommendsNothingWithoutPassedAudit() {
        Audit withoutOverlap = Audit.of(Rule.STOCK_RULES, List.of()).withGap(EvidenceGap.NO_OVERLAP);
        Scenario scenario = new ScenarioBuilder()
                .addService("unaudited", true)
                .addService("unraced", true)
                .buildScenario();

        Assessment assessment = Assessment.of(TrialBuilder.buildResult(
                scenario,
                Map.of(
                        "unaudited",
                        trials -> trials.audit = Audit.of(List.of(), List.of()),
                        "unraced",
                        trials -> trials.audit = withoutOverlap)));

        assertThat(assessment.rows()).noneMatch(assessment::isRecommended);
        assertThat(assessment.findings())
                .filteredOn(RankingFinding.NoEligibleVariant.class::isInstance)
                .singleElement()
                .extracting(finding -> ((RankingFinding.NoEligibleVariant) finding).namesByExclusion())
                .isEqualTo(Map.of(
                        Exclusion.NOT_AUDITED, List.of("unaudited"), Exclusion.INCONCLUSIVE_AUDIT, List.of("unraced")));
    }

    @Test
    void namesHotRowCeilingIfEveryBacklogGrew() {
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.stock = new StockSettings(50, 1_000_000, 1, StockSettings.Keys.ZIPF, 1);
        scenario.hold = Duration.ofMillis(30);
        scenario.storm = ScenarioBuilder.createOpenLoop(300, Duration.ofSeconds(2));
        SimulatedWorkload workload = new SimulatedWorkload();
        workload.targetCustomizer = (_, target) -> target.limitThroughput(96);

        Assessment assessment = workload.runScenario(scenario.addStrategies("PESSIMISTIC", "GATED_PESSIMISTIC"));

        assertThat(((RankingFinding.NoEligibleVariant) assessment.findings().getFirst())
                        .ceiling()
                        .hotRow()
                        .ratePerSecond())
                .isCloseTo(66.7, within(0.1));
    }

    @Test
    void prefersStrategyThatSecuresStockBeforePayment() {
        ScenarioBuilder scenario = new ScenarioBuilder();
        scenario.stock = new StockSettings(1, 1_000, 1, StockSettings.Keys.UNIFORM, 1, null, 0.03);

        RankingFinding.Recommended recommended = getRecommendation(
                assessRun(scenario.addStrategies("ATOMIC_UPDATE", "PESSIMISTIC"), "ATOMIC_UPDATE", HIGH_GOODPUT));

        assertThat(recommended.best().name()).isEqualTo("PESSIMISTIC");
        assertThat(recommended.passedOver())
                .map(RankingFinding.FasterVariant::drawback)
                .containsExactly(Drawback.HOLDS_BEFORE_STOCK);
    }

    @Test
    void ranksOverlappingStrategiesSeparatelyOnlyWithHold() {
        ScenarioBuilder withoutHold = new ScenarioBuilder()
                .applyChanges(scenario -> scenario.hold = Duration.ZERO)
                .addStrategies("PESSIMISTIC", "COMBINING");

        assertThat(getRecommendation(assessRun(withStrategies("PESSIMISTIC", "COMBINING"), "COMBINING", HIGH_GOODPUT))
                        .best()
                        .name())
                .isEqualTo("PESSIMISTIC");
        assertThat(getRecommendation(assessRun(withoutHold, "COMBINING", HIGH_GOODPUT))
                        .best()
                        .name())
                .isEqualTo("COMBINING");
    }

    @Test
    void doesNotRecommendUnsafeStrategyThatPassedAudit() {
        Assessment assessment = assessRun(withStrategies("NO_LOCK", "OPTIMISTIC"), "NO_LOCK", HIGH_GOODPUT);

        assertThat(getRecommendation(assessment).best().name()).isEqualTo("OPTIMISTIC");
        assertThat(assessment.findings()).contains(new RunFinding.RaceNotTriggered("NO_LOCK", /* userCode= */ false));
    }

    @Test
    void ranksVariantsSeparatelyPerLoad() {
        ScenarioBuilder scenario = withStrategies("OPTIMISTIC", "PESSIMISTIC")
                .applyChanges(builder -> builder.hold = Duration.ZERO)
                .addStrategy("slow", "OPTIMISTIC")
                .addStrategy("fast", "PESSIMISTIC");

        assertThat(assessRun(scenario, "fast", HIGH_GOODPUT).findings().subList(0, 2))
                .map(finding -> ((RankingFinding.Recommended) finding).best().name())
                .containsExactly("OPTIMISTIC", "fast");
    }

    @Test
    void doesNotRecommendVariantThatIsFasterByRefusingOrders() {
        assertThat(rankTwoStrategies(trials -> {
                            trials.goodputs = new double[] {990, 1_000, 1_010};
                            trials.reasonCounts.put(Reason.SOLD_OUT, 80);
                        })
                        .best()
                        .name())
                .isEqualTo("OPTIMISTIC");
    }
}
