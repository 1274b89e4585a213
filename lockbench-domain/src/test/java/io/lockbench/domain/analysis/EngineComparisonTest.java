package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class EngineComparisonTest {
    private static ScenarioBuilder varyEngine(Consumer<ScenarioBuilder> variants) {
        ScenarioBuilder scenario = new ScenarioBuilder();
        for (DatabaseEngine engine : DatabaseEngine.values()) {
            scenario.engine = engine;
            scenario.variedSettings = Map.of("database.engine", engine.getKey());
            variants.accept(scenario);
        }
        return scenario;
    }

    @Test
    void recommendsOneVariantPerEngine() {
        Assessment assessment = assessRun(
                varyEngine(scenario -> scenario.addStrategies("OPTIMISTIC", "PESSIMISTIC")),
                "PESSIMISTIC database.engine=postgresql",
                trials -> trials.goodputs = new double[] {199, 200, 201});

        assertThat(assessment.rows().stream().filter(assessment::isRecommended).map(VariantSummary::getName))
                .containsExactly("OPTIMISTIC database.engine=mysql", "PESSIMISTIC database.engine=postgresql");
    }

    @Test
    void answersForEachEngineBeforeSecondKindOfHold() {
        Assessment assessment =
                assessRun(varyEngine(scenario -> scenario.addStrategies("PESSIMISTIC", "ATOMIC_UPDATE")), "", _ -> {});

        assertThat(assessment.findings().subList(0, 2))
                .extracting(
                        finding -> ((RankingFinding.Recommended) finding).best().name())
                .containsExactly("PESSIMISTIC database.engine=mysql", "PESSIMISTIC database.engine=postgresql");
    }

    @Test
    void namesUserCodeWhoseAuditDependsOnEngine() {
        Assessment assessment = assessRun(
                varyEngine(scenario -> scenario.addService("a", true).addService("b", true)),
                "a database.engine=mysql",
                TrialBuilder::loseUpdates);

        assertThat(assessment.findings())
                .filteredOn(RankingFinding.EnginesDisagree.class::isInstance)
                .containsExactly(
                        new RankingFinding.EnginesDisagree("a", DatabaseEngine.MYSQL, DatabaseEngine.POSTGRESQL));
    }

    @Test
    void doesNotAttributeUntriggeredRaceOfUnsafeStrategyToEngine() {
        Assessment assessment = assessRun(
                varyEngine(scenario -> scenario.addStrategies("NO_LOCK")),
                "NO_LOCK database.engine=mysql",
                TrialBuilder::loseUpdates);

        assertThat(assessment.findings()).noneMatch(RankingFinding.EnginesDisagree.class::isInstance);
    }
}
