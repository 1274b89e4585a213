package io.lockbench.domain;

import static java.util.Objects.requireNonNullElse;

/** A failure of a server, process or file that prevents further measurement. */
public final class EnvironmentException extends RuntimeException {
    public EnvironmentException(String message) {
        super(message);
    }

    /** Appends the message of the root cause to {@code message}, because it identifies the actual failure. */
    public EnvironmentException(String message, Throwable cause) {
        super(message + ": " + getRootMessage(cause), cause);
    }

    /** Returns the message for the user, for any failure that ends a command. */
    public static String describeFailure(Throwable failure) {
        return switch (failure) {
            case InvalidInputException _, EnvironmentException _, ServiceExitedException _ ->
                String.valueOf(failure.getMessage());
            case OutOfMemoryError _ ->
                "out of memory (%s). Reduce the load, or increase the heap size with LOCKBENCH_JAVA_OPTS=-Xmx4g"
                        .formatted(failure.getMessage());
            default -> "internal error: " + failure + ". --verbose shows the stack trace.";
        };
    }

    public static String getRootMessage(Throwable error) {
        Throwable cause = error.getCause();
        return cause != null ? getRootMessage(cause) : requireNonNullElse(error.getMessage(), error.toString());
    }
}
