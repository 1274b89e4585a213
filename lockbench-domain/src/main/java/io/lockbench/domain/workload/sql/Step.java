package io.lockbench.domain.workload.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Shorthand;
import io.lockbench.domain.Validatable;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A step as a scenario and a result store it: a statement, a {@link Keyword}, or a condition with the action to
 * apply if it is met. {@link CompiledStep} is its executable form.
 */
public record Step(
        @JsonProperty("run") @Shorthand @Nullable String run,
        @JsonProperty("when") @Nullable String when,
        @JsonProperty("then") @Nullable Then then,

        @JsonProperty("onError") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Then> onError,

        @JsonProperty("connection") @Nullable Connection connection,
        @JsonProperty("origin") Origin origin)
        implements Validatable {
    public Step {
        onError = requireNonNullElse(onError, Map.of());
    }

    public Step(@Nullable String run, @Nullable String when, @Nullable Then then) {
        this(run, when, then, Map.of(), null, Origin.UNKNOWN);
    }

    /** A step that LockBench performs itself. */
    public enum Keyword {
        HOLD,
        COMMIT,
        ROLLBACK;

        /** Accepts any case, and a final semicolon. */
        public static Optional<Keyword> findKeyword(String text) {
            String word = StringUtils.stripEnd(text.strip(), "; ");
            return Stream.of(values())
                    .filter(keyword -> keyword.name().equalsIgnoreCase(word))
                    .findFirst();
        }
    }

    /** The connection that a statement uses instead of the operation's own. */
    public enum Connection {
        @JsonProperty("second")
        SECOND
    }

    /** What follows a condition that is met, or a handled error. */
    public enum Then {
        @JsonProperty("sold-out")
        SOLD_OUT,
        @JsonProperty("retry")
        RETRY,
        @JsonProperty("wrong-result")
        WRONG_RESULT,
        @JsonProperty("rejected")
        REJECTED,
        @JsonProperty("commit")
        COMMIT,
        @JsonProperty("continue")
        CONTINUE;

        /** Returns whether it can continue in the open transaction, instead of rolling it back. */
        boolean canUseTransaction() {
            return this == CONTINUE || this == COMMIT || this == RETRY;
        }
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                run == null ? when == null || then == null : when != null || then != null,
                "a step",
                "is a statement, hold, commit, rollback, or a condition such as {when: rows == 0, then: retry}");
        InvalidSettingException.rejectIf(
                then == Then.CONTINUE, "then", "cannot be continue, which would have no effect. It is for on-error");
        InvalidSettingException.rejectIf(
                !onError.isEmpty() && !isStatement(), "on-error", "applies only to an SQL statement");
        InvalidSettingException.rejectIf(
                connection != null && !isStatement(), "connection", "applies only to an SQL statement");
        ErrorHandlers.parseEntries(onError);
    }

    String formatLabel() {
        return SqlStatement.abbreviateText(run != null ? run : "when " + when);
    }

    Optional<Keyword> findKeyword() {
        return Optional.ofNullable(run).flatMap(Keyword::findKeyword);
    }

    boolean isStatement() {
        return run != null && findKeyword().isEmpty();
    }

    public boolean isHold() {
        return findKeyword().equals(Optional.of(Keyword.HOLD));
    }

    boolean checksResult() {
        return then == Then.WRONG_RESULT || onError.containsValue(Then.WRONG_RESULT);
    }
}
