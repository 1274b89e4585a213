package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.analysis.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements of a diagnosis, as a table. */
final class StatementTables {
    private StatementTables() {}

    static Optional<Section> createSection(Symptom symptom) {
        return switch (symptom) {
            case Symptom.Deadlocks deadlocks ->
                Optional.ofNullable(deadlocks.deadlock()).map(StatementTables::createDeadlockSection);
            case Symptom.LockWaits waits -> createWaitSection(waits, null);
            case Symptom.IdleTransaction idle -> createWaitSection(idle.waits(), null);
            case Symptom.LeakedLock leak -> createWaitSection(leak.waits(), null);
            case Symptom.MetadataLockQueue queue -> createWaitSection(queue.waits(), queue.ddlWait());
            default -> Optional.empty();
        };
    }

    private static Section createDeadlockSection(Deadlock deadlock) {
        List<Deadlock.Participant> participants = deadlock.participants();
        return new Section(
                "Deadlock",
                List.of("transaction", "holds", "statement", "waits for"),
                IntStream.range(0, participants.size())
                        .mapToObj(index -> {
                            Deadlock.Participant participant = participants.get(index);
                            return List.of(
                                    String.valueOf(index + 1),
                                    DeadlockFormatter.formatHeldLock(deadlock, index)
                                            .orElse(""),
                                    participant.statement(),
                                    "%s, behind transaction %s"
                                            .formatted(
                                                    DeadlockFormatter.formatRequestedLock(deadlock, index),
                                                    (index + 1) % participants.size() + 1));
                        })
                        .toList(),
                "Literals are shown as ?."
                        + (deadlock.rowIndexes().isEmpty()
                                ? ""
                                : " A row's number tells it from the others; it is not its key."),
                List.of(2));
    }

    private static Optional<Section> createWaitSection(
            Symptom.@Nullable LockWaits waits, DatabaseActivity.@Nullable Wait blockerWait) {
        if (waits == null) {
            return Optional.empty();
        }
        return Optional.of(new Section(
                "Lock wait",
                List.of("statement", "waits for", "behind", "whose statement is"),
                Stream.concat(Stream.of(waits.mainWait()), Stream.ofNullable(blockerWait))
                        .map(wait -> List.of(
                                requireNonNullElse(wait.statement(), "not visible"),
                                DeadlockFormatter.formatLock(wait.lock()),
                                describeBlocker(wait),
                                requireNonNullElse(wait.blockerStatement(), "not visible")))
                        .toList(),
                "Literals are shown as ?.",
                List.of(0, 3)));
    }

    static String describeBlocker(DatabaseActivity.Wait wait) {
        return switch (wait.blockerState()) {
            case ACTIVE -> "an active session";
            case IDLE -> "an idle session";
            case WAITING -> "a waiting session";
            case UNKNOWN -> "a session that is not visible";
        };
    }
}
