package io.lockbench.domain.activity;

/**
 * The numbers of requests that have ended so far.
 *
 * @param failedCount includes unknown outcomes
 * @param unansweredCount the failed requests that got no response, and so may still be running
 */
public record OrderCounts(long completedCount, long failedCount, long unansweredCount) {
    public static final OrderCounts NONE = new OrderCounts(0, 0, 0);
}
