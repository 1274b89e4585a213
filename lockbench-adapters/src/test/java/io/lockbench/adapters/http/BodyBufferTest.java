package io.lockbench.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BodyBufferTest {
    private static final int MAX_BODY_BYTES = 20_000;
    private static final int SHARED_BYTES = 30_000;
    private static final int BODY_COUNT = 5;

    @Property(seed = "1")
    void boundsConcurrentBodiesAndReportsEveryTruncation(
            @ForAll List<@IntRange(min = 1, max = 8192) Integer> chunkSizes) {
        BodyBuffer.Budget budget = new BodyBuffer.Budget(MAX_BODY_BYTES, SHARED_BYTES);
        List<BodyBuffer> bodies =
                Stream.generate(() -> new BodyBuffer(budget)).limit(BODY_COUNT).toList();
        int[] receivedBytes = new int[BODY_COUNT];
        for (int size : chunkSizes) {
            int index = size % BODY_COUNT;
            BodyBuffer body = bodies.get(index);
            body.appendChunk(Buffer.buffer(new byte[size]));
            receivedBytes[index] += size;
            assertThat(body.getContent().length())
                    .isEqualTo(body.isTruncated() ? BodyBuffer.PREFIX_BYTES : receivedBytes[index])
                    .isLessThanOrEqualTo(MAX_BODY_BYTES);
            assertThat(bodies.stream()
                            .mapToInt(otherBody -> otherBody.getContent().length())
                            .sum())
                    .isLessThanOrEqualTo(SHARED_BYTES + BODY_COUNT * BodyBuffer.PREFIX_BYTES);
        }

        bodies.forEach(BodyBuffer::releaseReservation);
        BodyBuffer nextBody = new BodyBuffer(budget);
        nextBody.appendChunk(Buffer.buffer(new byte[MAX_BODY_BYTES]));
        assertThat(nextBody.isTruncated()).isFalse();
    }
}
