package io.lockbench.domain.workload;

import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.StockSettings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The settings that replace a variant's own during its warm-up. */
public record WarmUp(WorkloadSpec workload, StormSettings storm, ProbeSettings probe) {
    private static final int MAX_PRODUCT_COUNT = 100;
    private static final int MAX_WRITER_COUNT = 32;

    /** Returns a short closed loop, because a storm with a hold runs the code too rarely for the JIT compiler. */
    static WarmUp createClosedLoop(WorkloadSpec workload, StormSettings storm, double probeRate, Duration duration) {
        return new WarmUp(
                workload,
                StormSettings.createClosedLoop(
                        Math.min(storm.getMaxInFlight(), MAX_WRITER_COUNT), duration, Duration.ofMillis(300)),
                new ProbeSettings(probeRate, Duration.ZERO, Duration.ofSeconds(5)));
    }

    /** Returns {@code stock} with a capped product count, and enough units not to sell out. */
    static StockSettings createStock(StockSettings stock) {
        return new StockSettings(
                Math.min(stock.products(), MAX_PRODUCT_COUNT),
                1_000_000_000,
                stock.quantity(),
                stock.keys(),
                stock.skew(),
                stock.hot(),
                stock.declined());
    }

    /** Returns {@code parameters} with feeds that do not run out. */
    static Map<String, Parameter> createParameters(Map<String, Parameter> parameters) {
        Map<String, Parameter> reusable = new LinkedHashMap<>(parameters);
        reusable.replaceAll((_, parameter) -> parameter.withReusableRows());
        return reusable;
    }
}
