package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Waits;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.time.Duration;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Explores one variant: runs its schedules in order of their preemptions, and keeps the shortest that breaks. */
public final class InterleavingExplorer implements AutoCloseable {
    /** The time past the timeout in which the current schedule may end, and be confirmed. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(5);

    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_JUDGE_COUNT = 3;

    /** The first schedules also open connections and run the serial orders. */
    private static final int MIN_TIMED_SCHEDULE_COUNT = 30;

    /** The more serious first, then one that can be repeated, then the shorter. */
    private static final Comparator<ScheduleReport> EXAMPLE_ORDER = Comparator.<ScheduleReport>comparingInt(
                    report -> report.findSeverityRank().orElseThrow())
            .thenComparing(ScheduleReport::diverged)
            .thenComparingInt(ScheduleReport::preemptionCount)
            .thenComparingInt(report -> report.schedule().steps().length());

    private final String variantName;
    private final DatabaseEngine engine;
    private final ExplorationTarget target;
    private final List<List<Actor>> actorSets;
    private final List<List<ActorDescription>> descriptions;
    private final long startNanos = System.nanoTime();
    private final long deadlineNanos;
    private final ScheduleQueue queue;
    private final CoverageTracker coverage = new CoverageTracker();

    /** Null if the scenario has checks. */
    private final @Nullable List<String> ignoredColumns;

    private final Set<String> generatedColumns = new TreeSet<>();
    private final JudgePool judges;

    /** Those of the first candidates in the queue. They are used in that order, so the result does not depend on the threads. */
    private final IdentityHashMap<ScheduleQueue.Candidate, Future<ScheduleJudge.Judgement>> startedSchedules =
            new IdentityHashMap<>();

    private ScheduleCounts counts = ScheduleCounts.ZERO;
    private @Nullable ScheduleReport example;

    public InterleavingExplorer(
            String variantName, WorkloadSpec workload, ExploreSettings settings, ExplorationTarget target) {
        ActorFactory factory = new ActorFactory(workload);
        this.variantName = variantName;
        this.engine = workload.getEngine();
        this.target = target;
        this.actorSets = factory.createActorSets(settings, target::usesVariable);
        this.descriptions = actorSets.stream()
                .map(actors -> actors.stream()
                        .map(actor -> factory.describeActor(actor, target::usesVariable))
                        .toList())
                .toList();
        this.deadlineNanos = startNanos + settings.timeout().toNanos();
        this.queue = new ScheduleQueue(
                actorSets.size(), requireNonNullElse(settings.preemptions(), target.getDefaultPreemptionCount()));
        List<String> columns = settings.ignore().stream()
                .map(name -> name.startsWith(RowChanges.REDIS_PREFIX)
                        ? name
                        : Names.resolveName("column in explore.ignore", name, target.listColumnNames()))
                .toList();
        this.ignoredColumns = workload.getCheckNames().isEmpty() ? columns : null;
        this.judges = new JudgePool(createJudge(target));
    }

    private ScheduleJudge createJudge(ExplorationTarget judgedTarget) {
        return new ScheduleJudge(
                new ScheduleRunner(judgedTarget, deadlineNanos + GRACE_PERIOD.toNanos()), actorSets, ignoredColumns);
    }

    /** Opens another target of the same variant, which is expected to take {@code duration}. */
    public record CopyOpener(Supplier<ExplorationTarget> opener, Duration duration) {}

    /** {@code progress} receives the partial result about once a second. */
    public Exploration exploreSchedules(CopyOpener copies, Consumer<Exploration> progress) {
        long reportedNanos = System.nanoTime();
        try {
            if (!calibrateTarget()) {
                return createResult(Exploration.State.OBSTRUCTED);
            }
            for (var next = queue.findNext(); next.isPresent(); next = queue.findNext()) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    return createResult(Exploration.State.TIMED_OUT);
                }
                if (judges.getSize() < MAX_JUDGE_COUNT && isCopyWorthwhile(copies) && target.canRunBesideCopy()) {
                    judges.addJudge(copies.opener(), this::createJudge);
                }
                if (runCandidate(next.get()).stalled()) {
                    return createResult(Exploration.State.STALLED);
                }
                if (System.nanoTime() - reportedNanos > PROGRESS_INTERVAL.toNanos()) {
                    progress.accept(createResult(Exploration.State.RUNNING));
                    reportedNanos = System.nanoTime();
                }
            }
            return createResult(Exploration.State.COMPLETED);
        } catch (ExplorationTimeoutException _) {
            return createResult(Exploration.State.TIMED_OUT);
        }
    }

    /** Returns whether the queued schedules will take longer than opening the copies so far and one more. */
    private boolean isCopyWorthwhile(CopyOpener copies) {
        long nowNanos = System.nanoTime();
        long queuedNanos = counts.total() < MIN_TIMED_SCHEDULE_COUNT
                ? 0
                : (nowNanos - startNanos) / counts.total() * queue.getSize();
        return Math.min(queuedNanos, deadlineNanos - nowNanos)
                > copies.duration().multipliedBy(judges.getSize() + 1L).toNanos();
    }

    /** Returns whether the target can be explored. */
    private boolean calibrateTarget() {
        target.calibrateActors(actorSets, deadlineNanos + GRACE_PERIOD.toNanos());
        return target.findObservations().map(ServiceObservations::obstacle).isEmpty();
    }

    private ExecutionResult runCandidate(ScheduleQueue.Candidate candidate) {
        for (ScheduleQueue.Candidate next : queue.listNext(2 * judges.getSize() - 1)) {
            startedSchedules.computeIfAbsent(
                    next, _ -> judges.submitTask(judge -> judge.judgeSchedule(next.actorSetIndex(), next.getPrefix())));
        }
        ScheduleJudge.Judgement judgement = Waits.waitFor(requireNonNull(startedSchedules.remove(candidate)));
        recordJudgement(judgement);
        StepSequence sequence = judgement.run().sequence();
        if (sequence.startsLike(candidate.parent(), candidate.stepCount())) {
            queue.completeNext(sequence);
        } else {
            counts = counts.withDivergence();
            queue.completeNext(StepSequence.EMPTY);
        }
        ScheduleReport report = judgement.report();
        if (report.findSeverityRank().isPresent() && precedesExample(report)) {
            boolean diverged = report.isCounterexample()
                    && !Waits.waitFor(judges.submitTask(judge -> judge.isRepeatable(judgement)));
            ScheduleReport replayed = report.withReplayResult(findAnomaly(report), diverged);
            counts = diverged ? counts.withDivergence() : counts;
            example = precedesExample(replayed) ? replayed : example;
        }
        return judgement.run().result();
    }

    private void recordJudgement(ScheduleJudge.Judgement judgement) {
        counts = counts.withSchedule(judgement.report());
        coverage.recordSchedule(
                actorSets.get(judgement.report().schedule().actorSetNumber() - 1),
                judgement.run().result(),
                judgement.hiddenColumns());
        generatedColumns.addAll(judgement.generatedColumns());
    }

    private boolean precedesExample(ScheduleReport report) {
        return example == null || EXAMPLE_ORDER.compare(report, example) < 0;
    }

    private @Nullable Anomaly findAnomaly(ScheduleReport report) {
        if (report.hasViolation()) {
            return new AnomalyClassifier(report.trace(), engine).findAnomaly().orElse(null);
        }
        return report.hasDeadlock() ? Anomaly.DEADLOCK : null;
    }

    /** Runs only {@code schedule}. Throws {@link InvalidInputException} if it names an actor or a set that does not exist. */
    public Exploration replaySchedule(Interleaving schedule) {
        if (schedule.actorSetNumber() > actorSets.size()) {
            throw new InvalidInputException("--replay selects actor set %s, but %s has %s"
                    .formatted(schedule.actorSetNumber(), variantName, actorSets.size()));
        }
        char lastActor = actorSets.get(schedule.actorSetNumber() - 1).getLast().name();
        if (schedule.steps().chars().anyMatch(name -> name > lastActor && name < Execution.FIRST_EXPIRY_STEP)) {
            throw new InvalidInputException("--replay has the steps %s, but the actors of %s are A to %s"
                    .formatted(schedule.steps(), variantName, lastActor));
        }
        try {
            if (!calibrateTarget()) {
                return createResult(Exploration.State.OBSTRUCTED);
            }
            ScheduleJudge.Judgement judgement = Waits.waitFor(
                    judges.submitTask(judge -> judge.judgeSchedule(schedule.actorSetNumber() - 1, schedule.steps())));
            recordJudgement(judgement);
            boolean diverged = !judgement.run().sequence().steps().startsWith(schedule.steps());
            example = judgement.report().withReplayResult(findAnomaly(judgement.report()), diverged);
            counts = diverged ? counts.withDivergence() : counts;
            return createResult(Exploration.State.REPLAYED);
        } catch (ExplorationTimeoutException _) {
            return createResult(Exploration.State.TIMED_OUT);
        }
    }

    private Exploration createResult(Exploration.State state) {
        OptionalInt bound = queue.findCompletedBound();
        return new Exploration(
                variantName,
                state,
                descriptions,
                counts,
                bound.isPresent() ? bound.getAsInt() : null,
                ignoredColumns != null,
                List.copyOf(generatedColumns),
                state == Exploration.State.REPLAYED ? Coverage.COMPLETE : coverage.toCoverage(target),
                example,
                target.findObservations().orElse(null),
                (System.nanoTime() - startNanos) / 1e9);
    }

    /** Closes the copies, but not the first target. */
    @Override
    public void close() {
        judges.close();
    }
}
