package io.lockbench.domain.workload.service;

import io.lockbench.domain.Formats;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ParameterSampler;
import java.util.stream.LongStream;

/** Selects the values of the parameter {@code user} that a trial logs in. */
public final class LoginUsers {
    public static final String PARAMETER_NAME = "user";

    /** Bounds the time before a trial, and the memory for sessions. */
    private static final int MAX_USER_COUNT = 10_000;

    private LoginUsers() {}

    /** Throws {@code InvalidInputException} if a trial could need too many logins. */
    static void checkUserCount(OperationMix mix, StormSettings storm) {
        Parameter user = mix.parameters().get(PARAMETER_NAME);
        if (user == null) {
            return;
        }
        long requestCount = mix.countRequests(storm);
        long userCount = requestCount == 0 ? user.getValueCount() : Math.min(requestCount, user.getValueCount());
        if (userCount > MAX_USER_COUNT) {
            throw user.origin()
                    .createError(
                            "service.login runs for at most %s users, but a trial can use %s. Give user fewer values, or put tokens in the feed and remove the login"
                                    .formatted(Formats.formatCount(MAX_USER_COUNT), Formats.formatCount(userCount)));
        }
    }

    /** Returns the indexes of the values that the trial's orders can use, and always 0, in ascending order. */
    public static long[] selectIndexes(OperationMix mix, StormSettings storm, long seed) {
        Parameter user = mix.parameters().get(PARAMETER_NAME);
        if (user == null) {
            return new long[] {0};
        }
        long requestCount = mix.countRequests(storm);
        if (requestCount == 0 || requestCount / 100 > user.getValueCount()) {
            return LongStream.range(0, user.getValueCount()).toArray();
        }
        // An open loop can exceed its expected count: by rounding, or by a few standard deviations if it is Poisson.
        long margin = switch (storm.toLoadSpec()) {
            case LoadSpec.OpenLoop _
            when storm.arrivals() == StormSettings.Spacing.POISSON ->
                (long) (8 * Math.sqrt((double) requestCount)) + 16;
            case LoadSpec.OpenLoop _ -> 2;
            default -> 0;
        };
        ParameterSampler sampler = new ParameterSampler(mix.parameters());
        return LongStream.concat(
                        LongStream.of(0),
                        LongStream.rangeClosed(1, requestCount + margin)
                                .map(id -> sampler.sampleIndex(PARAMETER_NAME, seed, id)))
                .distinct()
                .sorted()
                .toArray();
    }
}
