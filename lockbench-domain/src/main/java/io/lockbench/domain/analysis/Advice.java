package io.lockbench.domain.analysis;

import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.Deadlock;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** A change to the user's code. It is chosen from the locks and waits that were observed. */
public enum Advice {
    END_TRANSACTION_BEFORE_SLOW_WORK,
    QUEUE_BEFORE_POOL,
    USE_ONE_CONNECTION,
    LIMIT_DDL_LOCK_WAIT,
    AVOID_GAP_LOCKS,
    RELEASE_NAMED_LOCK,
    END_TRANSACTION_ON_EVERY_PATH,
    LOCK_EXCLUSIVELY_FIRST,
    LOCK_IN_ONE_ORDER;

    static Optional<Advice> selectFor(Symptom symptom) {
        return switch (symptom) {
            case Symptom.IdleTransaction _ -> Optional.of(END_TRANSACTION_BEFORE_SLOW_WORK);
            case Symptom.PoolDeadlock _ -> Optional.of(USE_ONE_CONNECTION);
            case Symptom.MetadataLockQueue _ -> Optional.of(LIMIT_DDL_LOCK_WAIT);
            case Symptom.LeakedTransaction _ -> Optional.of(END_TRANSACTION_ON_EVERY_PATH);
            case Symptom.LeakedLock _ -> Optional.of(RELEASE_NAMED_LOCK);
            case Symptom.LockWaits waits -> selectForWait(waits.mainWait().lock());
            case Symptom.Deadlocks deadlocks ->
                Optional.ofNullable(deadlocks.deadlock())
                        .filter(deadlock -> deadlock.participants().stream().noneMatch(Advice::mayHoldDuplicateKeyLock))
                        .map(Advice::selectForDeadlock);
            default -> Optional.empty();
        };
    }

    private static Optional<Advice> selectForWait(DatabaseLock lock) {
        return switch (lock.kind()) {
            case GAP -> Optional.of(AVOID_GAP_LOCKS);
            case ROW, NAMED -> Optional.of(QUEUE_BEFORE_POOL);
            case TABLE, OTHER -> Optional.empty();
        };
    }

    private static Advice selectForDeadlock(Deadlock deadlock) {
        if (deadlock.participants().stream()
                .anyMatch(participant -> participant.requested().kind() == DatabaseLock.Kind.GAP)) {
            return AVOID_GAP_LOCKS;
        }
        return deadlock.participants().stream().anyMatch(Advice::isUpgrade)
                ? LOCK_EXCLUSIVELY_FIRST
                : LOCK_IN_ONE_ORDER;
    }

    /** The check for a duplicate key takes a shared lock at every isolation level, and none of the advice prevents that. */
    private static boolean mayHoldDuplicateKeyLock(Deadlock.Participant participant) {
        DatabaseLock held = participant.held();
        return held != null
                && held.shared()
                && participant.statement().toLowerCase(Locale.ROOT).startsWith("insert");
    }

    private static boolean isUpgrade(Deadlock.Participant participant) {
        DatabaseLock held = participant.held();
        return held != null
                && held.shared()
                && !participant.requested().shared()
                && Objects.equals(held.table(), participant.requested().table());
    }
}
