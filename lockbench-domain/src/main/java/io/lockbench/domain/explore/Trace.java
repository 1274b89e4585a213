package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The events of one schedule, in order. */
public record Trace(@JsonValue List<TraceEvent> events) {

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Trace {}

    <T extends TraceEvent> Stream<T> streamEvents(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    boolean hasFailedStatement(Predicate<Reason> condition) {
        return streamEvents(TraceEvent.Statement.class).anyMatch(statement -> statement.hasFailed(condition));
    }

    /** Returns whether an attempt ended in a database error, unlike one whose {@code on-error} continued. */
    boolean hasAbortedAttempt() {
        Set<Character> failingActors = new HashSet<>();
        for (TraceEvent event : events) {
            if (event instanceof TraceEvent.Statement statement
                    && statement.failure() != null
                    && !failingActors.add(event.actor())) {
                return true;
            }
            if (event instanceof TraceEvent.BranchTaken(char actor, Branch branch)
                    && branch.action() == Step.Then.CONTINUE) {
                failingActors.remove(actor);
            }
        }
        return !failingActors.isEmpty();
    }

    /** Returns the outcome of each actor that has ended. */
    Map<Character, Status> getStatuses() {
        Map<Character, Status> statuses = new TreeMap<>();
        streamEvents(TraceEvent.End.class)
                .forEach(end -> statuses.put(end.actor(), end.reason().getStatus()));
        return statuses;
    }

    /** Returns the first actor's end that is neither placed nor a refusal. */
    public Optional<TraceEvent.End> findFailedEnd() {
        return streamEvents(TraceEvent.End.class)
                .filter(end -> !end.reason().getStatus().isCompleted())
                .findFirst();
    }

    /** Returns whether an actor did not complete, and its last error was a deadlock. */
    boolean hasUncuredDeadlock() {
        return streamEvents(TraceEvent.End.class)
                .filter(end -> !end.reason().getStatus().isCompleted())
                .anyMatch(end -> streamEvents(TraceEvent.Statement.class)
                        .filter(statement -> statement.actor() == end.actor() && statement.failure() != null)
                        .reduce((_, later) -> later)
                        .filter(statement -> statement.hasFailed(Reason.DEADLOCK::equals))
                        .isPresent());
    }

    /** Returns whether {@code actor} was refused by the {@code on-error} of a concurrency conflict, which no serial order has. */
    boolean isRefusedByConflict(char actor) {
        List<TraceEvent> ownEvents =
                events.stream().filter(event -> event.actor() == actor).toList();
        return IntStream.range(1, ownEvents.size())
                .anyMatch(index -> ownEvents.get(index) instanceof TraceEvent.BranchTaken taken
                        && taken.branch().isRefusal()
                        && ownEvents.get(index - 1) instanceof TraceEvent.Statement statement
                        && statement.hasFailed(Reason::isContention));
    }

    /** Returns whether a statement has an assignment to {@code qualifiedName}, which is {@code table.column}. */
    boolean updatesColumn(String qualifiedName) {
        List<String> names = List.of(qualifiedName.split("\\.", -1)).reversed();
        Pattern update = Pattern.compile("(?is)(?=.*\\b%s\\b).*\\bupdate\\b.*\\b%s[\"`]?\\s*=.*"
                .formatted(Pattern.quote(names.get(1)), Pattern.quote(names.getFirst())));
        return streamEvents(TraceEvent.Statement.class)
                .map(TraceEvent.Statement::text)
                .anyMatch(update.asMatchPredicate());
    }
}
