package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import io.lockbench.domain.operation.Completion;
import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.OrderTimestamps;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.operation.StepTrace;
import io.lockbench.domain.operation.Timings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of an order.
 *
 * @param stockRead the stock that the last attempt read, or {@link #NOT_READ}
 * @param reservationReleased whether the order reserved stock, visibly to other orders, and then released it
 * @param error the server's error message, if {@code reason} alone does not explain a failure; or an error that the
 *     order tolerated, such as the failure of one lock node
 */
@JsonRootName("Outcome")
public record OrderResult(
        @JsonProperty("reason") Reason reason,
        @JsonProperty("attempts") int attempts,
        @JsonProperty("deadlocks") int deadlocks,
        @JsonProperty("stockRead") long stockRead,
        @JsonProperty("gaveBack") boolean reservationReleased,
        @JsonProperty("timings") Timings timings,
        @JsonProperty("moments") @Nullable OrderTimestamps timestamps,
        @JsonProperty("error") @Nullable ErrorInfo error,
        @JsonIgnore @Nullable StepTrace stepTrace)
        implements Completion {
    public static final long NOT_READ = -1;

    public OrderResult(
            Reason reason,
            int attempts,
            int deadlocks,
            long stockRead,
            boolean reservationReleased,
            Timings timings,
            @Nullable OrderTimestamps timestamps,
            @Nullable ErrorInfo error) {
        this(reason, attempts, deadlocks, stockRead, reservationReleased, timings, timestamps, error, null);
    }

    public OrderResult withStepTrace(StepTrace steps) {
        return new OrderResult(
                reason, attempts, deadlocks, stockRead, reservationReleased, timings, timestamps, error, steps);
    }

    /** Creates a result without attempts or timings, for an order that has no response from a shop. */
    public static OrderResult of(Reason reason, @Nullable ErrorInfo error) {
        return new OrderResult(reason, 0, 0, NOT_READ, false, Timings.NONE, null, error);
    }

    @Override
    public List<OrderTimestamps.Span> getLockSpans() {
        return timestamps == null || timestamps.locks() == null ? List.of() : timestamps.locks();
    }

    @Override
    @JsonProperty(value = "status", access = JsonProperty.Access.READ_ONLY)
    public Status getStatus() {
        return reason.getStatus();
    }
}
