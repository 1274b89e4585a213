package io.lockbench.domain.explore;

import io.lockbench.domain.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs tasks on one or more judges, each with its own target and thread. A schedule mostly waits for round trips, so
 * several at once are faster even on two cores. The threads are platform threads, whose socket reads need no poller.
 */
final class JudgePool implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(200);

    private final BlockingQueue<Consumer<ScheduleJudge>> tasks = new LinkedBlockingQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<CompletableFuture<ExplorationTarget>> copies = new ArrayList<>();

    JudgePool(ScheduleJudge judge) {
        startThread(() -> runTasks(judge));
    }

    private void startThread(Runnable body) {
        threads.add(Thread.ofPlatform().daemon().name("explorer").start(body));
    }

    private void runTasks(ScheduleJudge judge) {
        try {
            while (true) {
                tasks.take().accept(judge);
            }
        } catch (InterruptedException _) {
            // The pool is closed.
        }
    }

    int getSize() {
        return threads.size();
    }

    /** Opens a target in the background, and closes it with the pool. If it cannot be opened, the others do its work. */
    void addJudge(Supplier<ExplorationTarget> targetOpener, Function<ExplorationTarget, ScheduleJudge> judgeFactory) {
        CompletableFuture<ExplorationTarget> copy =
                CompletableFuture.supplyAsync(targetOpener, Thread::startVirtualThread);
        copies.add(copy);
        startThread(() -> {
            if (copy.handle((_, failure) -> failure == null).join()) {
                runTasks(judgeFactory.apply(copy.join()));
            }
        });
    }

    <T> Future<T> submitTask(Function<ScheduleJudge, T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        tasks.add(judge -> result.completeAsync(() -> task.apply(judge), Runnable::run));
        return result;
    }

    /** A thread that is still in a statement ends when its target is closed. */
    @Override
    public void close() {
        tasks.clear();
        threads.forEach(Thread::interrupt);
        Waits.runUninterruptibly(() -> {
            threads.forEach(thread -> Waits.joinThread(thread, STOP_TIMEOUT));
            copies.forEach(copy -> copy.handle((target, _) -> Optional.ofNullable(target))
                    .join()
                    .ifPresent(ExplorationTarget::close));
        });
    }
}
