package io.lockbench.domain.workload.order;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.operation.Reason;
import java.time.Duration;

/**
 * The settings for acquiring and holding locks.
 *
 * @param lease the time after which an unreleased Redis lock, or an unconfirmed reservation, expires
 * @param timeout the maximum time that one attempt waits for a lock
 * @param nowait whether an attempt fails immediately if the lock is held
 * @param fair whether an in-process or Redisson lock is granted in FIFO order
 * @param watchdog whether Redisson renews the lease while the holder's process is running
 */
public record LockSettings(
        @JsonProperty("lease") Duration lease,
        @JsonProperty("timeout") Duration timeout,
        @JsonProperty("nowait") boolean nowait,
        @JsonProperty("fair") boolean fair,
        @JsonProperty("watchdog") boolean watchdog)
        implements Validatable {
    @Override
    public void validateSettings() {
        InvalidSettingException.checkRange("lease", lease, Durations.MILLISECOND, Durations.HOUR);
        InvalidSettingException.checkRange("timeout", timeout, Duration.ofSeconds(1), Durations.HOUR);
        if (timeout.toNanosPart() != 0) {
            throw new InvalidSettingException(
                    "timeout", "must be whole seconds, because the database's lock timeout has a resolution of 1s");
        }
    }

    /** Returns the lock timeout of this attempt: 0 with {@code nowait}, and never past the order's deadline. */
    public long getWaitNanos(OrderContext context) {
        return nowait ? 0 : Math.clamp(context.getRemainingNanos(), 0, timeout.toNanos());
    }

    /** Creates the exception for an attempt that failed to acquire its lock. */
    public AttemptFailedException createLockFailure() {
        return new AttemptFailedException(nowait ? Reason.LOCK_BUSY : Reason.LOCK_TIMEOUT);
    }
}
