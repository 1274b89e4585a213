package io.lockbench.domain.metrics;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * CPU use during a storm, in CPU-seconds.
 *
 * @param available the core count multiplied by the elapsed time
 * @param generator the LockBench process, which includes the shop with {@code via: direct}
 * @param started the servers and instances that LockBench started
 * @param others all other processes, including kernel threads and user-supplied servers
 * @param othersIncludeTarget true if LockBench did not start the target or one of its servers; otherwise null
 */
public record CpuUse(
        @JsonProperty("available") double available,
        @JsonProperty("generator") double generator,
        @JsonProperty("started") double started,
        @JsonProperty("others") double others,
        @JsonProperty("othersIncludeTarget") @Nullable Boolean othersIncludeTarget) {
    public static final CpuUse NONE = new CpuUse(0, 0, 0, 0, null);

    public CpuUse plus(CpuUse other) {
        return new CpuUse(
                available + other.available,
                generator + other.generator,
                started + other.started,
                others + other.others,
                mayIncludeTarget() ? othersIncludeTarget : other.othersIncludeTarget);
    }

    public boolean mayIncludeTarget() {
        return othersIncludeTarget != null && othersIncludeTarget;
    }

    public double getGeneratorShare() {
        return generator / available;
    }

    public double getBusyShare() {
        return (generator + started + others) / available;
    }

    public double getOthersShare() {
        return others / available;
    }
}
