package io.lockbench.app.cli;

import io.lockbench.app.bootstrap.FatalErrors;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.Waits;
import java.io.PrintWriter;
import java.time.Duration;

/** Halts the JVM with exit code 3 after an {@link Error} on any thread, even if the command is unresponsive. */
final class FatalErrorWatchdog {
    /** The time allowed for the command to save its results, remove its data and exit normally. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(10);

    private FatalErrorWatchdog() {}

    /** Starts the watchdog thread in advance, because thread creation may fail after an OutOfMemoryError. */
    static void startWatching(PrintWriter err) {
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> {
            if (failure instanceof Error error) {
                FatalErrors.reportError(error);
            } else {
                Main.reportFailure(failure, err);
            }
        });
        Thread.ofPlatform().daemon().name("fatal-error-watchdog").start(() -> {
            try {
                Error error = FatalErrors.getFirstError().join();
                Waits.sleep(GRACE_PERIOD);
                err.println("lockbench: " + EnvironmentException.describeFailure(error));
            } finally {
                Runtime.getRuntime().halt(ExitCodes.ENVIRONMENT);
            }
        });
    }
}
