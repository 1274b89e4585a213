package io.lockbench.domain.operation;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.Names;
import org.jspecify.annotations.Nullable;

/** Aborts an attempt at any step. It is thrown frequently under load, so it has no stack trace. */
public final class AttemptFailedException extends RuntimeException {
    private final Reason reason;
    private final transient @Nullable ErrorInfo error;

    public AttemptFailedException(Reason reason) {
        this(reason, null);
    }

    public AttemptFailedException(Reason reason, @Nullable ErrorInfo error) {
        super(error == null ? null : error.toMessage(), null, false, false);
        this.reason = reason;
        this.error = error;
    }

    public Reason getReason() {
        return reason;
    }

    public @Nullable ErrorInfo getError() {
        return error;
    }

    public String getDescription() {
        return requireNonNullElse(getMessage(), Names.toExternalName(reason));
    }

    /** Restores the interrupt status, and creates the exception for a thread that was interrupted by shutdown. */
    public static AttemptFailedException createInterrupted() {
        Thread.currentThread().interrupt();
        return new AttemptFailedException(Reason.ERROR, ErrorInfo.of("the shop was closed"));
    }
}
