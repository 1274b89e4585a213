package io.lockbench.domain.explore;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The schedules that remain to be run, in order of their preemptions. Each is a prefix: a schedule that has run, up to
 * one other choice. Its remaining steps add no preemption, so every schedule is run exactly once.
 */
final class ScheduleQueue {
    /** Bounds the memory. More than this cannot be run within the longest timeout. */
    private static final int MAX_SIZE = 5_000_000;

    /** The first {@code stepCount} steps are the prefix. All but the last of them are those of {@code parent}. */
    record Candidate(int actorSetIndex, StepSequence parent, int stepCount, char lastActor, int preemptionCount) {
        String getPrefix() {
            return stepCount == 0 ? "" : parent.steps().substring(0, stepCount - 1) + lastActor;
        }
    }

    private final int maxPreemptionCount;
    private final NavigableMap<Integer, Deque<Candidate>> candidatesByPreemptions = new TreeMap<>();
    private int size;
    private int minOmittedPreemptionCount = Integer.MAX_VALUE;

    ScheduleQueue(int actorSetCount, int maxPreemptionCount) {
        this.maxPreemptionCount = maxPreemptionCount;
        IntStream.range(0, actorSetCount)
                .forEach(index -> addCandidate(new Candidate(index, StepSequence.EMPTY, 0, ' ', 0)));
    }

    int getSize() {
        return size;
    }

    /** Returns a candidate with the fewest preemptions, and keeps it in the queue. */
    Optional<Candidate> findNext() {
        return Optional.ofNullable(candidatesByPreemptions.firstEntry())
                .map(entry -> entry.getValue().getFirst());
    }

    /** Returns up to {@code count} candidates, in the order in which {@link #findNext} will return them. */
    List<Candidate> listNext(int count) {
        return candidatesByPreemptions.firstEntry().getValue().stream()
                .limit(count)
                .toList();
    }

    /** Replaces the result of {@link #findNext} with every other choice that {@code sequence} had after that prefix. */
    void completeNext(StepSequence sequence) {
        Candidate completed = findNext().orElseThrow();
        Deque<Candidate> level = candidatesByPreemptions.firstEntry().getValue();
        level.removeFirst();
        size--;
        for (int index = completed.stepCount(); index < sequence.steps().length(); index++) {
            for (char actor : sequence.readyActors().get(index).toCharArray()) {
                if (actor != sequence.steps().charAt(index)) {
                    int preemptionCount = completed.preemptionCount() + (sequence.isPreemption(index, actor) ? 1 : 0);
                    addCandidate(new Candidate(completed.actorSetIndex(), sequence, index + 1, actor, preemptionCount));
                }
            }
        }
        if (level.isEmpty()) {
            candidatesByPreemptions.remove(completed.preemptionCount());
        }
    }

    private void addCandidate(Candidate candidate) {
        if (candidate.preemptionCount() > maxPreemptionCount || size >= MAX_SIZE) {
            minOmittedPreemptionCount = Math.min(minOmittedPreemptionCount, candidate.preemptionCount());
        } else {
            candidatesByPreemptions
                    .computeIfAbsent(candidate.preemptionCount(), _ -> new ArrayDeque<>())
                    .add(candidate);
            size++;
        }
    }

    /** Returns the highest number of preemptions whose schedules have all run: -1 for none, and empty for every number. */
    OptionalInt findCompletedBound() {
        int firstIncomplete = Math.min(
                minOmittedPreemptionCount,
                findNext().map(Candidate::preemptionCount).orElse(Integer.MAX_VALUE));
        return firstIncomplete == Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of(firstIncomplete - 1);
    }
}
