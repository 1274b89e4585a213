package io.lockbench.domain.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Origin;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.Step;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterleavingExplorerTest {
    private static final InterleavingExplorer.CopyOpener SLOW_COPIES =
            new InterleavingExplorer.CopyOpener(SimulatedActors::new, Durations.HOUR);

    private final SimulatedActors target = new SimulatedActors();

    private static InterleavingExplorer createExplorer(
            SimulatedActors target, int actorCount, Integer preemptions, Duration timeout, String... ignore) {
        ExploreSettings settings = new ExploreSettings(
                Collections.nCopies(actorCount, new ActorSettings(null, Map.of(), Origin.UNKNOWN)),
                List.of(),
                List.of(ignore),
                preemptions,
                timeout,
                false);
        return new InterleavingExplorer("test", SimulatedActors.createSpec(Map.of(), "add"), settings, target);
    }

    private Exploration exploreTwoActors(String... ignore) {
        return createExplorer(target, 2, null, Durations.HOUR, ignore).exploreSchedules(SLOW_COPIES, _ -> {});
    }

    /** Returns every order of the steps, by brute force, with its number of preemptions. */
    private static Map<String, Integer> listInterleavings(
            String prefix, int preemptionCount, int actorCount, int stepCount) {
        if (prefix.length() == actorCount * stepCount) {
            return Map.of(prefix, preemptionCount);
        }
        Map<String, Integer> interleavings = new HashMap<>();
        for (char actor = 'A'; actor < 'A' + actorCount; actor++) {
            char previous = prefix.isEmpty() ? actor : prefix.charAt(prefix.length() - 1);
            boolean preempts = previous != actor && StringUtils.countMatches(prefix, previous) < stepCount;
            if (StringUtils.countMatches(prefix, actor) < stepCount) {
                interleavings.putAll(
                        listInterleavings(prefix + actor, preemptionCount + (preempts ? 1 : 0), actorCount, stepCount));
            }
        }
        return Map.copyOf(interleavings);
    }

    @Property(seed = "1", tries = 40)
    void runsEachScheduleWithinBoundOnceInOrderOfPreemptions(
            @ForAll @IntRange(min = 2, max = 3) int actorCount,
            @ForAll @IntRange(min = 1, max = 3) int stepCount,
            @ForAll @IntRange(max = 7) int bound) {
        SimulatedActors simulated = new SimulatedActors();
        simulated.stepCounter = _ -> stepCount;
        Map<String, Integer> all = listInterleavings("", 0, actorCount, stepCount);
        List<String> expected = all.keySet().stream()
                .filter(schedule -> all.get(schedule) <= bound)
                .toList();

        Exploration exploration = createExplorer(simulated, actorCount, bound, Durations.HOUR, "counters.total")
                .exploreSchedules(SLOW_COPIES, _ -> {});

        assertThat(exploration.counts().total()).isEqualTo(expected.size());
        assertThat(new HashSet<>(simulated.executedSchedules)).isEqualTo(new HashSet<>(expected));
        assertThat(simulated.executedSchedules.stream().map(all::get).toList()).isSorted();
        assertThat(exploration.isExhaustive()).isEqualTo(expected.size() == all.size());
        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.PASS);
    }

    @Test
    void copiesThatOpenQuicklyDoNotChangeResult() {
        Exploration alone =
                createExplorer(new SimulatedActors(), 3, null, Durations.HOUR).exploreSchedules(SLOW_COPIES, _ -> {});
        AtomicInteger copyCount = new AtomicInteger();
        Supplier<ExplorationTarget> opener = () -> {
            copyCount.incrementAndGet();
            return new SimulatedActors();
        };

        Exploration parallel;
        try (InterleavingExplorer explorer = createExplorer(target, 3, null, Durations.HOUR)) {
            parallel = explorer.exploreSchedules(new InterleavingExplorer.CopyOpener(opener, Duration.ZERO), _ -> {});
        }

        assertThat(copyCount).hasValue(2);
        assertThat(parallel.counts()).isEqualTo(alone.counts());
        assertThat(parallel.findCounterexample())
                .isEqualTo(alone.findCounterexample())
                .isPresent();
    }

    @Test
    void reportsLostUpdateWithFewestPreemptions() {
        Exploration exploration = exploreTwoActors();

        assertThat(exploration.counts().violating()).isEqualTo(18);
        ScheduleReport counterexample = exploration.findCounterexample().orElseThrow();
        assertThat(counterexample.preemptionCount()).isEqualTo(1);
        assertThat(counterexample.difference().unexpectedRows())
                .singleElement()
                .matches(row -> row.values().get("total").equals("1"));
        assertThat(counterexample.difference().missingRows())
                .singleElement()
                .matches(row -> row.values().get("total").equals("2"));
    }

    @Test
    void generatedColumnRaisesNoAlarmAndHidesNoOtherColumn() {
        target.stampGenerator = String::valueOf;
        assertThat(exploreTwoActors().counts().violating()).isEqualTo(18);

        target.locks = true;
        Exploration exploration = exploreTwoActors();
        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.PASS);
        assertThat(exploration.generatedColumns()).containsExactly("counters.stamp");
    }

    @Test
    void differenceThatNoReplayRepeatsIsInconclusive() {
        target.locks = true;
        target.stampGenerator = executionIndex -> executionIndex == 0 ? "rare" : "usual";

        assertThat(exploreTwoActors().getVerdict()).isEqualTo(AuditVerdict.INCONCLUSIVE);
    }

    @Test
    void searchWithDivergingPrefixIsNotExhaustive() {
        target.stepCounter = executionIndex -> executionIndex == 0 ? 3 : 1;

        Exploration exploration = exploreTwoActors("counters.total");

        assertThat(exploration.counts().diverged()).isPositive();
        assertThat(exploration.isExhaustive()).isFalse();
    }

    @Test
    void timeoutIsInconclusiveAndStatesCompletedBound() {
        target.stepCounter = executionIndex -> {
            if (executionIndex == 10) {
                throw new ExplorationTimeoutException();
            }
            return 3;
        };

        Exploration exploration = exploreTwoActors("counters.total");

        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.INCONCLUSIVE);
        assertThat(exploration.completedBound()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"SOLD_OUT, INCONCLUSIVE", "REJECTED, INCONCLUSIVE", "RETRY, PASS"})
    void onlyRefusalThatNeverHappensPreventsPass(Step.Then action, AuditVerdict expectedVerdict) {
        target.locks = true;
        target.branches = List.of(new Branch("add", 1, "total > 9", action));

        assertThat(exploreTwoActors().getVerdict()).isEqualTo(expectedVerdict);
    }

    @Test
    void replayThatCannotBeFollowedIsInconclusive() {
        target.locks = true;

        assertThat(createExplorer(target, 2, null, Durations.HOUR)
                        .replaySchedule(Interleaving.parse("ABBBAA"))
                        .getVerdict())
                .isEqualTo(AuditVerdict.INCONCLUSIVE);
        assertThat(createExplorer(target, 2, null, Durations.HOUR)
                        .replaySchedule(Interleaving.parse("bbbaaa"))
                        .getVerdict())
                .isEqualTo(AuditVerdict.PASS);
    }

    @Test
    void differenceThatNoReplayRepeatsDoesNotHideDeadlock() {
        target.stampGenerator = executionIndex -> executionIndex == 0 ? "rare" : "usual";
        target.isDeadlocked = "ABABAB"::equals;

        assertThat(exploreTwoActors("counters.total").findCounterexample())
                .get()
                .matches(ScheduleReport::uncuredDeadlock);
    }
}
