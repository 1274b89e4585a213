package io.lockbench.adapters.process;

import com.sun.management.OperatingSystemMXBean;
import io.lockbench.domain.Durations;
import io.lockbench.domain.application.CpuMeter;
import io.lockbench.domain.metrics.CpuUse;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Measures CPU time from operating system counters, which have a resolution of about 10 ms. If a child's CPU time is
 * unknown, as on macOS, it cannot be separated from other processes, and the result is {@link CpuUse#NONE}.
 */
public final class ProcessCpuMeter implements CpuMeter {
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final boolean hasExternalTarget;
    private final Function<ProcessHandle, Optional<Duration>> cpuTimeReader;

    /** {@code hasExternalTarget} is true if LockBench did not start the target or one of its servers. */
    public ProcessCpuMeter(boolean hasExternalTarget) {
        this(hasExternalTarget, ChildCpuTimes::readTreeTime);
    }

    ProcessCpuMeter(boolean hasExternalTarget, Function<ProcessHandle, Optional<Duration>> cpuTimeReader) {
        this.hasExternalTarget = hasExternalTarget;
        this.cpuTimeReader = cpuTimeReader;
    }

    @Override
    public Supplier<CpuUse> startMeasurement() {
        Map<ProcessHandle, Double> initialChildSeconds = readChildCpuSeconds();
        long initialOwnNanos = system.getProcessCpuTime();
        long startNanos = System.nanoTime();
        // Each call reports the load since the previous call.
        system.getCpuLoad();
        return () -> {
            double availableSeconds = (System.nanoTime() - startNanos) / 1e9 * system.getAvailableProcessors();
            double busySeconds = system.getCpuLoad() * availableSeconds;
            double ownSeconds = (system.getProcessCpuTime() - initialOwnNanos) / 1e9;
            // A fault may have started a child process during the measurement.
            double childSeconds = readChildCpuSeconds().entrySet().stream()
                    .mapToDouble(child ->
                            Math.max(0, child.getValue() - initialChildSeconds.getOrDefault(child.getKey(), 0.0)))
                    .sum();
            return busySeconds >= 0 && !Double.isNaN(childSeconds)
                    ? new CpuUse(
                            availableSeconds,
                            ownSeconds,
                            childSeconds,
                            Math.max(0, busySeconds - ownSeconds - childSeconds),
                            hasExternalTarget ? true : null)
                    : CpuUse.NONE;
        };
    }

    /** Maps each live or killed child to its CPU time, or to NaN if that is unknown. */
    private Map<ProcessHandle, Double> readChildCpuSeconds() {
        Map<ProcessHandle, Double> seconds = new HashMap<>();
        ProcessHandle.current().children().forEach(child -> {
            Optional<Duration> cpuTime = cpuTimeReader.apply(child);
            if (cpuTime.isPresent() || child.isAlive()) {
                seconds.put(child, cpuTime.map(Durations::toSeconds).orElse(Double.NaN));
            }
        });
        ChildCpuTimes.getKilledChildTimes().forEach((child, time) -> seconds.put(child, Durations.toSeconds(time)));
        return seconds;
    }
}
