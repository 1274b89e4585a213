package io.lockbench.adapters.proxy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The bytes that a client has sent and that are not yet forwarded. They are forwarded unchanged and in order. Thread-safe. */
final class RequestQueue {
    private final OutputStream server;

    /** Held while writing, which may block. */
    private final Object writeLock = new Object();

    private final Deque<ByteBuffer> chunks = new ArrayDeque<>();

    /** The start offset of each request that is held. */
    private final NavigableSet<Long> heldOffsets = new TreeSet<>();

    private long receivedOffset;
    private long framedOffset;
    private long forwardedOffset;

    RequestQueue(OutputStream server) {
        this.server = server;
    }

    synchronized void appendBytes(byte[] bytes, int length) {
        chunks.add(ByteBuffer.wrap(Arrays.copyOf(bytes, length)));
        receivedOffset += length;
    }

    /** Lets the bytes up to {@code endOffset} follow the requests before them. */
    synchronized void passBytes(long endOffset) {
        framedOffset = Math.clamp(endOffset, framedOffset, receivedOffset);
    }

    /** Holds the bytes up to {@code endOffset}, and returns their key for {@link #releaseBytes}. */
    synchronized long holdBytes(long endOffset) {
        long startOffset = framedOffset;
        heldOffsets.add(startOffset);
        passBytes(endOffset);
        return startOffset;
    }

    synchronized void releaseBytes(long key) {
        heldOffsets.remove(key);
    }

    synchronized long countUnframedBytes() {
        return receivedOffset - framedOffset;
    }

    /** Writes every byte that may be forwarded. */
    void forwardBytes() throws IOException {
        synchronized (writeLock) {
            byte[] bytes = takeForwardableBytes();
            if (bytes.length > 0) {
                server.write(bytes);
            }
        }
    }

    private synchronized byte[] takeForwardableBytes() {
        long endOffset = heldOffsets.isEmpty() ? framedOffset : heldOffsets.getFirst();
        ByteBuffer output = ByteBuffer.allocate(Math.toIntExact(endOffset - forwardedOffset));
        while (output.hasRemaining()) {
            ByteBuffer chunk = chunks.getFirst();
            int length = Math.min(chunk.remaining(), output.remaining());
            output.put(chunk.slice(chunk.position(), length));
            chunk.position(chunk.position() + length);
            if (!chunk.hasRemaining()) {
                chunks.removeFirst();
            }
        }
        forwardedOffset = endOffset;
        return output.array();
    }
}
