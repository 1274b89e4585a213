package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.sql.Branch;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One thing that an actor did in a schedule. Secrets are masked. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = TraceEvent.Statement.class, name = "statement"),
    @JsonSubTypes.Type(value = TraceEvent.Wait.class, name = "wait"),
    @JsonSubTypes.Type(value = TraceEvent.BranchTaken.class, name = "branch"),
    @JsonSubTypes.Type(value = TraceEvent.End.class, name = "end"),
    @JsonSubTypes.Type(value = TraceEvent.Start.class, name = "start"),
    @JsonSubTypes.Type(value = TraceEvent.HiddenWait.class, name = "hidden-wait"),
    @JsonSubTypes.Type(value = TraceEvent.LeaseExpiry.class, name = "lease-expiry")
})
public sealed interface TraceEvent {
    char actor();

    /**
     * A statement has been answered. If its actor's previous event is a {@link Wait}, it was started there.
     *
     * @param text with its values
     * @param rowCount null if it failed, or if it has none
     * @param firstRow the values by column name
     * @param failure null if it succeeded
     */
    record Statement(
            @JsonProperty("actor") char actor,
            @JsonProperty("text") String text,
            @JsonProperty("rowCount") @Nullable Integer rowCount,
            @JsonProperty("firstRow") Map<String, String> firstRow,
            @JsonProperty("failure") @Nullable Failure failure)
            implements TraceEvent {
        public static final String COMMIT = "COMMIT";
        public static final String ROLLBACK = "ROLLBACK";

        boolean hasFailed(Predicate<Reason> condition) {
            return failure != null && condition.test(failure.reason());
        }
    }

    /** A statement has started, and waits for the actors in {@code blockers}. */
    record Wait(
            @JsonProperty("actor") char actor,
            @JsonProperty("text") String text,
            @JsonProperty("blockers") String blockers)
            implements TraceEvent {}

    record BranchTaken(
            @JsonProperty("actor") char actor,
            @JsonProperty("branch") Branch branch) implements TraceEvent {}

    /** The actor has ended, with the outcome of {@code reason}. */
    record End(
            @JsonProperty("actor") char actor,
            @JsonProperty("reason") Reason reason,
            @JsonProperty("error") @Nullable String error)
            implements TraceEvent {}

    /** The actor's first HTTP request is sent. {@code instance} counts from 1. */
    record Start(
            @JsonProperty("actor") char actor,
            @JsonProperty("request") String request,
            @JsonProperty("instance") int instance)
            implements TraceEvent {}

    /** The actor sends nothing, so it is taken to wait inside the service. */
    record HiddenWait(@JsonProperty("actor") char actor) implements TraceEvent {}

    /** A Redis key has expired. {@code actor} is the one whose step created it, or else the first. */
    record LeaseExpiry(
            @JsonProperty("actor") char actor,
            @JsonProperty("key") String key) implements TraceEvent {}

    /** The server's error. */
    record Failure(
            @JsonProperty("reason") Reason reason,
            @JsonProperty("message") String message) {}
}
