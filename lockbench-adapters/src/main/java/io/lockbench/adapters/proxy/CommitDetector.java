package io.lockbench.adapters.proxy;

import io.lockbench.domain.workload.order.DatabaseEngine;

/** Finds the acknowledgements of commits on one database connection. Each direction calls it from its own thread. */
interface CommitDetector {
    /** The classification of the bytes received from the server that have not been forwarded yet. */
    enum Detection {
        NO_COMMIT,
        /** They may contain a part of an acknowledgement. The server sends more without another request. */
        UNDECIDED,
        /** They complete the acknowledgement of a commit. */
        COMMIT
    }

    static CommitDetector createDetector(DatabaseEngine engine) {
        return switch (engine) {
            case MYSQL -> new MySqlCommitDetector();
            case POSTGRESQL -> new PostgreSqlCommitDetector();
        };
    }

    /** To be called before the bytes are forwarded to the server. */
    void observeRequest(byte[] bytes, int length);

    Detection observeResponse(byte[] bytes, int length);
}
