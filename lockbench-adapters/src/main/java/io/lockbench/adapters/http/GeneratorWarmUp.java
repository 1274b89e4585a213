package io.lockbench.adapters.http;

import io.lockbench.domain.Waits;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Runs the load generator against a {@link WarmUpStub}, so that the first trial does not measure class loading and
 * interpreted code. The requests are synthetic and contain no user data.
 */
public final class GeneratorWarmUp {
    /** Enough for the first JIT tier. More would leave the optimising compiler busy during the trial. */
    private static final int ROUND_COUNT = 3;

    private static final long ORDERS_PER_ROUND = 300;
    private static final int WRITER_COUNT = 16;
    private static final Duration ROUND_TIMEOUT = Duration.ofSeconds(5);
    private static final ProbeSettings PROBE = new ProbeSettings(500, Duration.ZERO, ROUND_TIMEOUT);

    private GeneratorWarmUp() {}

    /** Runs the warm-up with the trial's storm kind, key distribution and response classification mode. */
    public static void runWarmUp(ServiceLoops loops, StormSettings trialStorm, ServiceSpec spec) {
        TrialLoad load = new TrialLoad(createStorm(trialStorm), PROBE, Duration.ZERO, 0);
        try (WarmUpStub stub = new WarmUpStub()) {
            ServiceSpec stubSpec = WarmUpService.createSpec("http://" + WarmUpStub.HOST + ":" + stub.getPort(), spec);
            ServiceSessions sessions = ServiceSessions.createAnonymous(
                    new ServiceRequests(stubSpec.service(), stubSpec.parameters(), _ -> null));
            for (int round = 0; round < ROUND_COUNT; round++) {
                runRound(loops, sessions, load, stubSpec);
            }
        }
    }

    private static void runRound(ServiceLoops loops, ServiceSessions sessions, TrialLoad load, ServiceSpec spec) {
        try (ServiceTarget target = new ServiceTarget(loops, load.storm().toLoadSpec(), sessions, 0)) {
            target.openConnections(WRITER_COUNT);
            // The storm is bounded by its deadline.
            CompletableFuture<Measurement> storm = load.runStorm(
                    target,
                    new OrderFactory(spec.stock(), spec.getMix(), load),
                    new OrderHistory(spec.stock()),
                    Reads.createEmpty());
            try {
                Waits.waitFor(storm);
            } finally {
                storm.cancel(false);
            }
        }
    }

    private static StormSettings createStorm(StormSettings trialStorm) {
        if (!(trialStorm.toLoadSpec() instanceof LoadSpec.OpenLoop)) {
            return new StormSettings(ORDERS_PER_ROUND, WRITER_COUNT, null, null, null, null, ROUND_TIMEOUT);
        }
        Duration duration = Duration.ofMillis(100);
        double ordersPerSecond = ORDERS_PER_ROUND * 1000.0 / duration.toMillis();
        return new StormSettings(
                null, WRITER_COUNT, duration, ordersPerSecond, null, trialStorm.arrivals(), ROUND_TIMEOUT);
    }
}
