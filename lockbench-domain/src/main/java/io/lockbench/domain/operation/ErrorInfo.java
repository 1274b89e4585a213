package io.lockbench.domain.operation;

import org.jspecify.annotations.Nullable;

/**
 * An error that ended a request.
 *
 * @param kind what equal errors have in common, such as "MySQL error 1146" or "HTTP 500"
 * @param detail the server's text, which may differ between equal errors; null if there is none
 */
public record ErrorInfo(String kind, @Nullable String detail) {
    public static ErrorInfo of(String kind) {
        return new ErrorInfo(kind, null);
    }

    public String toMessage() {
        return detail == null ? kind : kind + ": " + detail;
    }
}
