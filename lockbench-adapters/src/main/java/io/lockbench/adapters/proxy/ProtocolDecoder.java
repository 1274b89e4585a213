package io.lockbench.adapters.proxy;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import java.util.function.Consumer;

/** Splits the traffic of one connection into requests, and finds the end of each one's response. Not thread-safe. */
interface ProtocolDecoder {
    /** The number of bytes that are kept of one message, for display. */
    int MAX_PREFIX_LENGTH = 16_384;

    /** Receives what a decoder finds. An offset counts the bytes that the client has sent. */
    interface Listener {
        /** The bytes up to {@code endOffset} complete a request. Returns the receiver of its response. */
        Consumer<ServerRequest.Response> onRequest(long endOffset, String text);

        /** The bytes up to {@code endOffset} need no scheduling. */
        void onOtherBytes(long endOffset);

        /** No later bytes can be framed. */
        void onUnframedTraffic(Obstacle.Kind kind);
    }

    static ProtocolDecoder createDecoder(ServerUrl server, Listener listener) {
        if (server.scheme().startsWith("redis")) {
            return new RedisDecoder(listener);
        }
        return switch (server.getEngine()) {
            case MYSQL -> new MySqlDecoder(listener);
            case POSTGRESQL -> new PostgreSqlDecoder(listener);
        };
    }

    void appendRequestBytes(byte[] bytes, int length);

    void appendResponseBytes(byte[] bytes, int length);

    default void handleClientClose() {}

    /** Returns the server's id of the session, once it has sent one. */
    long getSessionId();
}
