package io.lockbench.domain.workload.stock.strategy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.LockSettings;
import io.lockbench.domain.workload.order.OrderContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** An in-process lock per product. It does not exclude orders on other instances. */
final class LocalLocks implements LockPort {
    private final Map<Integer, Lock> locks = new ConcurrentHashMap<>();
    private final LockSettings settings;
    private final boolean fair;

    LocalLocks(LockSettings settings, boolean fair) {
        this.settings = settings;
        this.fair = fair;
    }

    @Override
    public HeldLock acquireLock(OrderContext context) {
        Lock lock = locks.computeIfAbsent(context.getOrder().product(), _ -> new ReentrantLock(fair));
        try {
            if (!lock.tryLock(settings.getWaitNanos(context), NANOSECONDS)) {
                throw settings.createLockFailure();
            }
        } catch (InterruptedException e) {
            throw AttemptFailedException.createInterrupted();
        }
        return lock::unlock;
    }
}
