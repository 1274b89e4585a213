package io.lockbench.adapters.report;

import io.lockbench.domain.Formats;
import io.lockbench.domain.activity.DatabaseActivity;
import io.lockbench.domain.activity.Visibility;
import io.lockbench.domain.analysis.Symptom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats what the samples of a database's sessions show. */
final class ActivityFormatter {
    private ActivityFormatter() {}

    /** A statement is the user's text, which may have terminal control characters. */
    static String quoteStatement(@Nullable String statement) {
        return statement == null
                ? "a statement that is not visible"
                : '"' + statement.replaceAll("[\\p{Cc}\\p{Cf}]", " ") + '"';
    }

    static String formatWaits(Symptom.LockWaits waits) {
        DatabaseActivity.Wait wait = waits.mainWait();
        return "%s of connection time went to %s, which waited for %s behind %s."
                .formatted(
                        Formats.formatPercent(waits.share()),
                        quoteStatement(wait.statement()),
                        DeadlockFormatter.formatLock(wait.lock()),
                        formatBlocker(wait));
    }

    static String formatBlocker(DatabaseActivity.Wait wait) {
        return switch (wait.blockerState()) {
            case ACTIVE -> "a session at " + quoteStatement(wait.blockerStatement());
            case IDLE -> "a session that was idle after " + quoteStatement(wait.blockerStatement());
            case WAITING -> quoteStatement(wait.blockerStatement());
            case UNKNOWN -> "a session that is not visible";
        };
    }

    static String formatIdleTransaction(Symptom.IdleTransaction idle) {
        String idleText = "Transactions were idle for about %s after %s%s."
                .formatted(
                        Formats.formatMillis(idle.idleMillis()),
                        quoteStatement(idle.statement()),
                        idle.holdsLocks() ? ", while they held locks" : "");
        Symptom.LockWaits waits = idle.waits();
        if (waits == null) {
            return "%s That took %s of connection time.".formatted(idleText, Formats.formatPercent(idle.share()));
        }
        DatabaseActivity.Wait wait = waits.mainWait();
        return "%s Behind them, %s waited for %s, for %s of connection time."
                .formatted(
                        idleText,
                        wait.statement() != null && wait.statement().equals(idle.statement())
                                ? "the same statement"
                                : quoteStatement(wait.statement()),
                        DeadlockFormatter.formatLock(wait.lock()),
                        Formats.formatPercent(waits.share()));
    }

    static String formatPoolDeadlock(DatabaseActivity.PoolDeadlock stall) {
        return "For %s, no order completed and no connection made progress: %s idle in a transaction after %s%s."
                .formatted(
                        Formats.formatMillis((double) stall.duration().toMillis()),
                        stall.idleCount() + (stall.idleCount() == 1 ? " was" : " were"),
                        quoteStatement(stall.statement()),
                        stall.waitingCount() == 0
                                ? ""
                                : ", and the other %s waited for locks".formatted(stall.waitingCount()));
    }

    static String formatMetadataLockQueue(Symptom.MetadataLockQueue queue) {
        DatabaseActivity.Wait ddlWait = queue.ddlWait();
        return formatWaits(queue.waits())
                + (ddlWait == null ? "" : " That statement itself waited behind " + formatBlocker(ddlWait) + ".");
    }

    static String formatLeakedLock(Symptom.LeakedLock leak) {
        Symptom.LockWaits waits = leak.waits();
        return "After the storm, %s still held a named lock.%s"
                .formatted(
                        Formats.formatCount(leak.connectionCount(), "idle connection"),
                        waits == null ? "" : " " + formatWaits(waits));
    }

    static String formatUnavailable(List<Visibility> unavailable) {
        List<String> names = unavailable.stream()
                .map(visibility -> switch (visibility) {
                    case SESSIONS -> "sessions";
                    case STATEMENTS -> "statements";
                    case TRANSACTIONS -> "open transactions";
                    case LOCK_WAITS -> "lock waits";
                    case DEADLOCKS -> "deadlocks";
                })
                .toList();
        return "Unavailable to the diagnosis: the target's %s. It needs performance_schema with SELECT on it and PROCESS (MySQL), or pg_read_all_stats (PostgreSQL)."
                .formatted(Formats.formatList(names));
    }
}
