package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.DatabaseLock.Kind;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A lock as {@link InnoDbStatus} prints it.
 *
 * @param index null for a lock on the table
 * @param mode such as {@code X locks rec but not gap waiting}
 * @param rowAddress the page and the slot of the first row that is listed; null if none is
 */
record InnoDbLock(
        String schema,
        String table,
        @Nullable String index,
        String transactionId,
        String mode,
        @Nullable String rowAddress) {
    private static final Pattern LOCK = Pattern.compile(
            "(?m)^(?:RECORD LOCKS (?:(space id \\d++ page no \\d++) )?[^\\n]*? index `?([^\\n]+?)`? of|TABLE LOCK) table `([^`]*+)`\\.`([^`]*+)`[^\\n]*? trx id (\\d++) lock[_ ]mode ([^\\n]*+)(?:\\nRecord lock, (heap no \\d++))?");

    static List<InnoDbLock> parseLocks(String text) {
        return LOCK.matcher(text)
                .results()
                .map(lock -> new InnoDbLock(
                        lock.group(3),
                        lock.group(4),
                        lock.group(2),
                        lock.group(5),
                        lock.group(6),
                        lock.group(7) == null ? null : lock.group(1) + " " + lock.group(7)))
                .toList();
    }

    boolean isWaiting() {
        return mode.endsWith("waiting");
    }

    boolean isInsertIntention() {
        return mode.contains("insert intention");
    }

    /** @param blocksInsert whether an insert waits for this lock, which then covers the gap before its row */
    DatabaseLock toDatabaseLock(boolean blocksInsert) {
        Kind kind = blocksInsert || isInsertIntention() ? Kind.GAP : Kind.ROW;
        return new DatabaseLock(
                index == null ? Kind.OTHER : kind,
                mode.startsWith("S"),
                ReportedText.removeGeneratedNames(table),
                index);
    }
}
