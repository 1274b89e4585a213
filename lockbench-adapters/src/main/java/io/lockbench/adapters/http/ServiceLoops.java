package io.lockbench.adapters.http;

/**
 * The event loops that send requests to a user's service.
 *
 * @param probe sends the probe's reads during a closed-loop storm; {@code main} sends all other requests
 */
public record ServiceLoops(EventLoop main, EventLoop probe) implements AutoCloseable {
    public ServiceLoops() {
        this(new EventLoop(), new EventLoop());
    }

    @Override
    public void close() {
        try (main) {
            probe.close();
        }
    }
}
