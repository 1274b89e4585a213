package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.MonitorConnection;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The output of {@code SHOW ENGINE INNODB STATUS}. The time to produce it does not depend on the number of row locks. */
record InnoDbStatus(String text) {
    private static final String TRANSACTION_LIST = "\nLIST OF TRANSACTIONS FOR EACH SESSION:";

    private static final Pattern ROW_LOCK_COUNT = Pattern.compile("(\\d++) row lock\\(s\\)");
    private static final Pattern SESSION_ID = Pattern.compile("\nMySQL thread id (\\d++)");

    /** Returns empty if the account lacks the PROCESS privilege. */
    static Optional<InnoDbStatus> readStatus(MonitorConnection connection) {
        return connection
                .queryIfPermitted("SHOW ENGINE INNODB STATUS", (row, _) -> new InnoDbStatus(row.getString("Status")))
                .flatMap(rows -> rows.stream().findFirst());
    }

    /** Returns the report of the server's latest deadlock, which starts with its time, or an empty string. */
    String getDeadlockReport() {
        return StringUtils.substringAfter(
                StringUtils.substringBeforeLast(text, "\n------------\nTRANSACTIONS\n"),
                "\nLATEST DETECTED DEADLOCK\n");
    }

    /** Returns the lock that transaction {@code transactionId} is waiting for. */
    Optional<InnoDbLock> findAwaitedLock(String transactionId) {
        return InnoDbLock.parseLocks(StringUtils.substringAfterLast(text, TRANSACTION_LIST)).stream()
                .filter(lock -> lock.isWaiting() && lock.transactionId().equals(transactionId))
                .findFirst();
    }

    /** Returns the number of row locks of transaction {@code transactionId}, or 0 if it has ended. */
    long countRowLocks(String transactionId) {
        return findNumber(transactionId, ROW_LOCK_COUNT);
    }

    /** Returns the connection id of transaction {@code transactionId}, or 0 if it has ended. */
    long findSessionId(String transactionId) {
        return findNumber(transactionId, SESSION_ID);
    }

    private long findNumber(String transactionId, Pattern pattern) {
        String header = "\n---TRANSACTION ";
        Matcher number = pattern.matcher(
                StringUtils.substringBefore(StringUtils.substringAfter(text, header + transactionId + ","), header));
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }
}
