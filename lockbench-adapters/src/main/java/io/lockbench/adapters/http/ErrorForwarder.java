package io.lockbench.adapters.http;

import org.jspecify.annotations.Nullable;

/** Vert.x and Netty catch every {@link Throwable}, so an {@link Error} would otherwise look like a failed request. */
final class ErrorForwarder {
    private ErrorForwarder() {}

    /**
     * Passes an {@link Error} in the cause chain of {@code failure} to the current thread's uncaught exception handler.
     * Returns whether there was one.
     */
    static boolean reportIfFatal(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Error) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, cause);
                return true;
            }
        }
        return false;
    }
}
