package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.TableAccess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Names the anomaly of a violating schedule, where its statements show one. */
final class AnomalyClassifier {
    /** A statement that is part of the result, at {@code index} in the trace. */
    private record Access(int index, TraceEvent.Statement statement, TableAccess table) {}

    /** A read, and a later write of the same table by the same actor, which was committed at {@code commitIndex}. */
    private record ReadThenWrite(Access read, Access write, int commitIndex) {}

    private final List<ReadThenWrite> sequences = new ArrayList<>();

    AnomalyClassifier(Trace trace, DatabaseEngine engine) {
        trace.getStatuses().forEach((actor, status) -> {
            if (status == Status.PLACED) {
                addSequences(trace.events(), actor, engine);
            }
        });
    }

    /** Considers only the actor's last attempt. */
    private void addSequences(List<TraceEvent> events, char actor, DatabaseEngine engine) {
        List<Access> accesses = new ArrayList<>();
        List<Integer> commitIndexes = new ArrayList<>();
        for (int index = 0; index < events.size(); index++) {
            if (events.get(index) instanceof TraceEvent.Statement statement && statement.actor() == actor) {
                if (statement.failure() != null || statement.text().equalsIgnoreCase(TraceEvent.Statement.ROLLBACK)) {
                    accesses.clear();
                } else if (statement.text().equalsIgnoreCase(TraceEvent.Statement.COMMIT)) {
                    commitIndexes.add(index);
                } else {
                    int accessIndex = index;
                    TableAccess.parse(statement.text(), engine)
                            .ifPresent(table -> accesses.add(new Access(accessIndex, statement, table)));
                }
            }
        }
        for (Access write : accesses) {
            int commitIndex = commitIndexes.stream()
                    .filter(index -> index > write.index())
                    .findFirst()
                    .orElse(write.index());
            accesses.stream()
                    .filter(read -> precedesWrite(read, write))
                    .forEach(read -> sequences.add(new ReadThenWrite(read, write, commitIndex)));
        }
    }

    private static boolean precedesWrite(Access read, Access write) {
        return read.table().kind() == TableAccess.Kind.SELECT
                && write.table().kind() != TableAccess.Kind.SELECT
                && requireNonNullElse(write.statement().rowCount(), 0) > 0
                && read.index() < write.index()
                && read.table().tableName().equals(write.table().tableName());
    }

    Optional<Anomaly> findAnomaly() {
        return sequences.stream()
                .flatMap(first -> sequences.stream()
                        .filter(second -> haveSameRead(first, second))
                        .flatMap(second -> classifyWrites(first, second).stream()))
                .min(Comparator.comparingInt(
                        List.of(Anomaly.LOST_UPDATE, Anomaly.DUPLICATE_INSERT, Anomaly.WRITE_SKEW)::indexOf));
    }

    /** Returns whether two actors got the same result from the same query, each before the other's write was committed. */
    private static boolean haveSameRead(ReadThenWrite first, ReadThenWrite second) {
        TraceEvent.Statement firstRead = first.read().statement();
        TraceEvent.Statement secondRead = second.read().statement();
        return firstRead.actor() < secondRead.actor()
                && firstRead.text().equals(secondRead.text())
                && Objects.equals(firstRead.rowCount(), secondRead.rowCount())
                && firstRead.firstRow().equals(secondRead.firstRow())
                && first.read().index() < second.commitIndex()
                && second.read().index() < first.commitIndex();
    }

    private static Optional<Anomaly> classifyWrites(ReadThenWrite first, ReadThenWrite second) {
        TableAccess firstWrite = first.write().table();
        TableAccess secondWrite = second.write().table();
        if (firstWrite.kind() == TableAccess.Kind.INSERT && secondWrite.kind() == TableAccess.Kind.INSERT) {
            TraceEvent.Statement read = first.read().statement();
            boolean foundNothing = Objects.equals(read.rowCount(), 0)
                    || (first.read().table().columnNames().contains("count")
                            && List.copyOf(read.firstRow().values()).equals(List.of("0")));
            return Optional.of(foundNothing ? Anomaly.DUPLICATE_INSERT : Anomaly.WRITE_SKEW);
        }
        if (firstWrite.condition().equals(secondWrite.condition())) {
            Set<String> readColumns = first.read().table().columnNames();
            boolean overwritesRead = firstWrite.columnNames().stream()
                    .anyMatch(column -> secondWrite.columnNames().contains(column)
                            && (readColumns.contains(column)
                                    || first.read().statement().firstRow().containsKey(column)));
            return overwritesRead ? Optional.of(Anomaly.LOST_UPDATE) : Optional.empty();
        }
        // Conditions that differ only in one value select different rows.
        boolean writesOtherRow = Stream.of(firstWrite, secondWrite)
                        .allMatch(write -> write.condition().matches("where \\S+ = \\S+"))
                && StringUtils.substringBeforeLast(firstWrite.condition(), " ")
                        .equals(StringUtils.substringBeforeLast(secondWrite.condition(), " "));
        return writesOtherRow ? Optional.of(Anomaly.WRITE_SKEW) : Optional.empty();
    }
}
