package io.lockbench.adapters.http;

import io.vertx.core.buffer.Buffer;

/** Collects one response body, or only its prefix if it exceeds a limit. For use on the event loop only. */
final class BodyBuffer {
    /** The number of bytes that each response may buffer without a reservation from the shared budget. */
    static final int PREFIX_BYTES = 2048;

    /** Limits the size of each body, and the memory that concurrent bodies hold beyond their prefixes. */
    static final class Budget {
        private final int maxBodyBytes;
        private long availableBytes;

        Budget(int maxBodyBytes, long sharedBytes) {
            this.maxBodyBytes = maxBodyBytes;
            this.availableBytes = sharedBytes;
        }

        /** Sets the shared budget to an eighth of the heap, because a growing buffer may allocate twice its length. */
        static Budget createForHeap(int maxBodyBytes) {
            return new Budget(
                    maxBodyBytes, Math.max(maxBodyBytes, Runtime.getRuntime().maxMemory() / 8));
        }
    }

    private static final Buffer EMPTY = Buffer.buffer(0);

    private final Budget budget;
    private Buffer content = EMPTY;
    private long reservedBytes;
    private boolean truncated;

    BodyBuffer(Budget budget) {
        this.budget = budget;
    }

    void appendChunk(Buffer chunk) {
        if (truncated) {
            return;
        }
        // Vert.x gives each chunk its own heap buffer, so the first one needs no copy.
        content = content.length() == 0 ? chunk : content.appendBuffer(chunk);
        long extraBytes = Math.max(0, content.length() - PREFIX_BYTES) - reservedBytes;
        if (content.length() > budget.maxBodyBytes || extraBytes > budget.availableBytes) {
            truncated = true;
            content = content.getBuffer(0, Math.min(content.length(), PREFIX_BYTES));
            releaseReservation();
        } else {
            budget.availableBytes -= extraBytes;
            reservedBytes += extraBytes;
        }
    }

    /** Returns the reserved bytes to the budget. Call it when the response has ended or failed. */
    void releaseReservation() {
        budget.availableBytes += reservedBytes;
        reservedBytes = 0;
    }

    Buffer getContent() {
        return content;
    }

    boolean isTruncated() {
        return truncated;
    }
}
