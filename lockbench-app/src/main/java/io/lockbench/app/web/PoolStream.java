package io.lockbench.app.web;

import io.lockbench.adapters.Json;
import io.lockbench.domain.workload.stock.shop.Shop;
import java.io.IOException;
import java.time.Duration;

/** Streams connection pool counts from a dedicated thread, so that they continue when the request threads are exhausted. */
final class PoolStream {
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(50);

    /** Sends one line to the client at once. */
    interface LineWriter {
        void writeLine(String line) throws IOException;
    }

    private PoolStream() {}

    /** Runs until the shop is closed or the client disconnects, and then runs {@code onEnd}. */
    static void startStream(OpenShops shops, String shopId, Shop shop, LineWriter writer, Runnable onEnd) {
        Thread.ofPlatform().daemon().name("pool-stream").start(() -> {
            try {
                while (shops.listIds().contains(shopId)) {
                    writer.writeLine(Json.MAPPER.writeValueAsString(shop.getPoolCounts()) + "\n");
                    Thread.sleep(SAMPLE_INTERVAL);
                }
            } catch (IOException | InterruptedException | IllegalStateException e) {
                // The client has disconnected.
            } finally {
                onEnd.run();
            }
        });
    }
}
