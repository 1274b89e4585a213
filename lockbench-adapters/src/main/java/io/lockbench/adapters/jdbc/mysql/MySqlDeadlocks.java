package io.lockbench.adapters.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.jdbc.ReportedText;
import io.lockbench.domain.activity.DatabaseLock;
import io.lockbench.domain.activity.Deadlock;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses InnoDB's report of its latest deadlock. */
final class MySqlDeadlocks {
    private static final Pattern TRANSACTION = Pattern.compile(
            "(?s)\\*\\*\\* (?:\\(\\d+\\) )?TRANSACTION:.*?\\n(?<session>\\w+ thread id [^\\n]*\\n)(?<statement>.*?)\\n+(?<locks>\\*\\*\\* (?:\\(\\d+\\) )?(?:HOLDS THE|WAITING FOR).*?)(?=\\*\\*\\* (?:\\(\\d+\\) )?TRANSACTION:|\\*\\*\\* WE ROLL)");
    /** MySQL truncates a statement to this length, without a mark. */
    private static final int MYSQL_MAX_BYTES = 3_000;
    /** MariaDB limits the total of the session line and the statement. */
    private static final int MARIADB_MAX_BYTES = 3_071;
    /** A limit may split a character, which changes the length of the decoded text. */
    private static final int MAX_CHARACTER_BYTES = 4;

    /**
     * MySQL lists the lock that blocks the previous transaction before {@code requested}. MariaDB lists the locks that
     * conflict with {@code requested} after it.
     */
    private record Transaction(
            String statement, List<InnoDbLock> before, InnoDbLock requested, List<InnoDbLock> after) {}

    private MySqlDeadlocks() {}

    /** Returns empty unless {@code report} has a deadlock on a table of {@code target}. */
    static Optional<Deadlock> parseDeadlock(String report, MySqlTarget target) {
        List<Transaction> cycle = TRANSACTION
                .matcher(report)
                .results()
                .flatMap(match -> parseTransaction(match).stream())
                .toList();
        if (cycle.size() < 2
                || cycle.stream()
                        .map(Transaction::requested)
                        .noneMatch(lock -> target.ownsTable(lock.schema(), lock.table()))) {
            return Optional.empty();
        }
        List<Deadlock.Participant> participants = new ArrayList<>();
        Transaction previous = cycle.getLast();
        for (Transaction transaction : cycle) {
            participants.add(new Deadlock.Participant(
                    transaction.statement(),
                    findHeldLock(transaction, previous),
                    transaction.requested().toDatabaseLock(/* blocksInsert= */ false)));
            previous = transaction;
        }
        return Optional.of(Deadlock.createWithRows(
                participants,
                listRowAddresses(cycle.stream().map(Transaction::requested).toList())));
    }

    /** Returns none if a table is locked through two indexes, because one row has a different address in each. */
    private static List<String> listRowAddresses(List<InnoDbLock> locks) {
        boolean mixesIndexes = locks.stream()
                .anyMatch(lock -> locks.stream()
                        .anyMatch(other ->
                                other.table().equals(lock.table()) && !Objects.equals(other.index(), lock.index())));
        return mixesIndexes
                ? List.of()
                : locks.stream()
                        .filter(lock -> !lock.isInsertIntention())
                        .flatMap(lock -> Stream.ofNullable(lock.rowAddress()))
                        .toList();
    }

    private static Optional<Transaction> parseTransaction(MatchResult match) {
        String[] sections = match.group("locks").split("WAITING FOR THIS LOCK", 2);
        List<InnoDbLock> locks = InnoDbLock.parseLocks(sections.length == 2 ? sections[1] : "");
        if (locks.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Transaction(
                normalizeStatement(match.group("session"), match.group("statement")),
                InnoDbLock.parseLocks(sections[0]),
                locks.getFirst(),
                locks.subList(1, locks.size())));
    }

    private static @Nullable DatabaseLock findHeldLock(Transaction holder, Transaction waiter) {
        return Stream.concat(holder.before().stream(), waiter.after().stream())
                .filter(lock -> !lock.isWaiting()
                        && lock.transactionId().equals(holder.requested().transactionId()))
                .findFirst()
                .map(lock -> lock.toDatabaseLock(waiter.requested().isInsertIntention()))
                .orElse(null);
    }

    private static String normalizeStatement(String sessionLine, String statement) {
        int maxBytes = sessionLine.startsWith("MariaDB")
                ? MARIADB_MAX_BYTES - sessionLine.getBytes(UTF_8).length
                : MYSQL_MAX_BYTES;
        return ReportedText.normalizeStatement(
                statement, DatabaseEngine.MYSQL, statement.getBytes(UTF_8).length > maxBytes - MAX_CHARACTER_BYTES);
    }
}
