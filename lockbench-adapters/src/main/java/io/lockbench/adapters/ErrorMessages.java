package io.lockbench.adapters;

import io.lockbench.domain.operation.ErrorInfo;

/** Parses errors that arrive as text: in an API response, a result file or a library's exception. */
public final class ErrorMessages {
    private ErrorMessages() {}

    /** The inverse of {@link ErrorInfo#toMessage}. */
    public static ErrorInfo parseMessage(String message) {
        String[] parts = message.split(": ", 2);
        return new ErrorInfo(parts[0], parts.length == 1 ? null : parts[1]);
    }
}
