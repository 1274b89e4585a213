package io.lockbench.domain.application;

import io.lockbench.domain.metrics.CpuUse;
import java.util.function.Supplier;

/** Measures the machine's CPU use by process category. */
@FunctionalInterface
public interface CpuMeter {
    /** Returns a supplier of the CPU use between this call and the call to the supplier. */
    Supplier<CpuUse> startMeasurement();
}
