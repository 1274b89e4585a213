package io.lockbench.domain.operation;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The breakdown of server-side time. Client latency above {@code totalNanos} is thread queueing or network time.
 *
 * @param queueNanos the time waiting for admission
 * @param lockNanos the time waiting for a lock outside the database, without holding a connection
 * @param databaseNanos the time in statements that acquire a database lock; wait and execution time are not separable
 */
public record Timings(
        @JsonProperty("totalNanos") long totalNanos,
        @JsonProperty("queueNanos") long queueNanos,
        @JsonProperty("connectionNanos") long connectionNanos,
        @JsonProperty("lockNanos") long lockNanos,
        @JsonProperty("databaseNanos") long databaseNanos,
        @JsonProperty("backoffNanos") long backoffNanos,
        @JsonProperty("holdNanos") long holdNanos,
        @JsonProperty("commitNanos") long commitNanos) {
    public static final Timings NONE = new Timings(0, 0, 0, 0, 0, 0, 0, 0);

    public Timings plus(Timings other) {
        return new Timings(
                totalNanos + other.totalNanos,
                queueNanos + other.queueNanos,
                connectionNanos + other.connectionNanos,
                lockNanos + other.lockNanos,
                databaseNanos + other.databaseNanos,
                backoffNanos + other.backoffNanos,
                holdNanos + other.holdNanos,
                commitNanos + other.commitNanos);
    }
}
