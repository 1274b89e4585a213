package io.lockbench.adapters.k6;

import io.lockbench.adapters.Json;
import org.jspecify.annotations.Nullable;

/**
 * A point of k6's JSON output. The scripts store the server's responses in its {@code detail}.
 *
 * @param endNanos since the epoch
 * @param value for a request, the latency in milliseconds
 */
record Point(
        String metric,
        long endNanos,
        double value,
        @Nullable String scenario,
        @Nullable String detail) {
    long computeStartNanos() {
        return endNanos - (isDropped() ? 0 : Math.round(value * 1e6));
    }

    boolean isDropped() {
        return metric.equals("dropped_iterations");
    }

    /**
     * Uses k6's scenario tag, the only identifying tag on a dropped iteration. Every scenario except "storm" sends
     * reads.
     */
    boolean isOrder() {
        return "storm".equals(scenario);
    }

    boolean isRead() {
        return scenario != null && !isOrder();
    }

    <T> T parseDetail(Class<T> detailType) {
        if (detail == null) {
            throw new IllegalArgumentException("a point lacks its detail");
        }
        return Json.MAPPER.readValue(detail, detailType);
    }
}
