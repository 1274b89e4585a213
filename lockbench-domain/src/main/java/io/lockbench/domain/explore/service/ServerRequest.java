package io.lockbench.domain.explore.service;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement or a command that a service has sent to a proxy. It is forwarded when it is released. */
public interface ServerRequest {

    /** The kind of server. */
    enum Server {
        DATABASE,
        REDIS
    }

    /**
     * One connection of the service.
     *
     * @param serverSessionId the server's id of a database session
     * @param closer disconnects both sides
     */
    record Channel(Server server, long serverSessionId, Runnable closer) {}

    /** The server's answer. {@code error} is null if it succeeded. */
    record Response(
            @Nullable Integer rowCount,
            Map<String, String> firstRow,
            @Nullable ServerError error,
            boolean inTransaction) {}

    /** An error from the server. */
    record ServerError(int vendorCode, String sqlState, String message) {}

    Channel getChannel();

    /** Returns the text with its values. The statements of a batch are separated by semicolons. */
    String getText();

    /** Forwards it, after any earlier request of its connection. Thread-safe and idempotent. */
    void releaseRequest();
}
