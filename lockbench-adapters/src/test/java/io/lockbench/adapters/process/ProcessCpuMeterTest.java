package io.lockbench.adapters.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.metrics.CpuUse;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ProcessCpuMeterTest {
    /** The CPU limit kills the subshell after one second of CPU time, however busy the machine is. */
    private static final String SCRIPT = "(ulimit -t 1; while :; do :; done); echo done; read -r _";

    @Test
    void attributesExitedDescendantsOfKilledChildToChildren() {
        Supplier<CpuUse> measurement = new ProcessCpuMeter(false).startMeasurement();
        // The outer shell is the child, and the shell that reaps the busy process is its live descendant.
        try (ChildProcess child =
                new ChildProcess("sh", List.of("sh", "-c", "sh -c \"$0\"; exit", SCRIPT), "done"::equals)) {
            child.waitUntilReady();
        }

        assertThat(measurement.get().started()).isGreaterThan(0.5);
    }
}
