package io.lockbench.app.bootstrap;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.util.concurrent.CompletableFuture;

/** Records the first {@link Error} on any thread. Later measurements are unreliable, so the process must exit. */
public final class FatalErrors {
    private static final CompletableFuture<Error> FIRST_ERROR = new CompletableFuture<>();

    private FatalErrors() {}

    public static CompletableFuture<Error> getFirstError() {
        return FIRST_ERROR;
    }

    public static void reportError(Error error) {
        FIRST_ERROR.complete(error);
    }

    /**
     * Detects errors in log events, because Netty, Vert.x and Tomcat catch every {@link Throwable} and only log it.
     * Referenced by logback.xml.
     */
    public static final class LogAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            // Libraries also log a LinkageError when they probe for an optional class.
            if (event.getThrowableProxy() instanceof ThrowableProxy proxy
                    && proxy.getThrowable() instanceof VirtualMachineError error) {
                reportError(error);
            }
        }
    }
}
