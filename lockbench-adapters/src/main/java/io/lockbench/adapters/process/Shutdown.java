package io.lockbench.adapters.process;

import io.lockbench.domain.Waits;
import java.util.concurrent.CancellationException;

/** A terminal sends Ctrl-C to child processes too, so a child's exit during the JVM's shutdown is not a failure. */
final class Shutdown {
    private static final Thread UNREGISTERED_HOOK = new Thread(() -> {});

    private Shutdown() {}

    static boolean isInProgress() {
        try {
            Runtime.getRuntime().removeShutdownHook(UNREGISTERED_HOOK);
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Throws {@link CancellationException} if this thread is interrupted or the JVM is shutting down. */
    static void checkCancelled() {
        Waits.checkInterrupted();
        if (isInProgress()) {
            throw new CancellationException("LockBench is shutting down");
        }
    }
}
