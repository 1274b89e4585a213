package io.lockbench.domain.fault;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Names;
import io.lockbench.domain.Percentage;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fault injected during a storm. It starts with the storm unless {@code at} or {@code after} is set.
 *
 * @param after the share of orders that must have a response before the fault starts
 * @param share the share of orders or commits that the fault affects
 * @param instance the 1-based instance number; instance 1 serves the first order
 */
public record Fault(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("at") @Nullable Duration at,
        @JsonProperty("after") @Percentage @Nullable Double after,
        @JsonProperty("lasting") @Nullable Duration duration,
        @JsonProperty("share") @Percentage @Nullable Double share,
        @JsonProperty("delay") @Nullable Duration delay,
        @JsonProperty("server") @Nullable Server server,
        @JsonProperty("instance") @Nullable Integer instance)
        implements Validatable {
    private static final double DEFAULT_SHARE = 0.1;

    /** The server whose connections a network fault affects. */
    public enum Server {
        /** The variant's database, on either engine. */
        @JsonProperty("database")
        DATABASE,
        /** A synonym of {@link #DATABASE}. A result keeps the spelling of its scenario. */
        @JsonProperty("mysql")
        MYSQL,
        @JsonProperty("redis")
        REDIS,
        @JsonProperty("both")
        BOTH
    }

    /** The fault kinds. Each lists its required keys, then a vertical bar, then its optional keys. */
    public enum Kind {
        @JsonProperty("slow-hold")
        SLOW_HOLD("lasting | share"),
        @JsonProperty("pause-instance")
        PAUSE_INSTANCE("lasting | instance"),
        @JsonProperty("kill-instance")
        KILL_INSTANCE("| lasting instance"),

        @JsonProperty("kill-after-commit")
        KILL_AFTER_COMMIT("| lasting instance"),
        @JsonProperty("restart-redis")
        RESTART_REDIS("| lasting"),

        @JsonProperty("redis-failover")
        REDIS_FAILOVER("|"),
        @JsonProperty("kill-database")
        KILL_DATABASE("| lasting"),
        /** A synonym of {@link #KILL_DATABASE}. A result keeps the spelling of its scenario. */
        @JsonProperty("kill-mysql")
        KILL_MYSQL("| lasting"),
        @JsonProperty("latency")
        LATENCY("delay | lasting server"),
        @JsonProperty("partition")
        PARTITION("lasting | server"),
        @JsonProperty("cut")
        CUT("| server"),
        @JsonProperty("cut-after-commit")
        CUT_AFTER_COMMIT("| lasting share");

        private final String keys;

        Kind(String keys) {
            this.keys = keys;
        }

        private void validateKey(String key, @Nullable Object value) {
            int index = keys.indexOf(key);
            InvalidSettingException.rejectIf(
                    value != null && index < 0, key, "does not apply to " + Names.toExternalName(this));
            InvalidSettingException.rejectIf(
                    value == null && index >= 0 && index < keys.indexOf('|'),
                    key,
                    "is needed for " + Names.toExternalName(this));
        }

        public List<FailureMode> getFailureModes() {
            return switch (this) {
                case SLOW_HOLD, PAUSE_INSTANCE, LATENCY, PARTITION -> List.of(FailureMode.STALL);
                case KILL_INSTANCE, KILL_AFTER_COMMIT -> List.of(FailureMode.CRASH);
                case RESTART_REDIS, REDIS_FAILOVER -> List.of(FailureMode.LOST_REDIS_DATA);
                case KILL_DATABASE, KILL_MYSQL -> List.of(FailureMode.STALL, FailureMode.LOST_CONNECTION);
                case CUT, CUT_AFTER_COMMIT -> List.of(FailureMode.LOST_CONNECTION);
            };
        }

        public boolean killsInstance() {
            return this == KILL_INSTANCE || this == KILL_AFTER_COMMIT;
        }

        public boolean killsDatabase() {
            return this == KILL_DATABASE || this == KILL_MYSQL;
        }

        public boolean killsRedis() {
            return this == RESTART_REDIS || this == REDIS_FAILOVER;
        }

        public boolean watchesCommits() {
            return this == KILL_AFTER_COMMIT || this == CUT_AFTER_COMMIT;
        }

        public boolean needsProxy() {
            return watchesCommits() || this == REDIS_FAILOVER || this == LATENCY || this == PARTITION || this == CUT;
        }
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                at != null && after != null,
                "after",
                "cannot be combined with at: give a time, or a share of the orders");
        kind.validateKey("lasting", duration);
        kind.validateKey("share", share);
        kind.validateKey("delay", delay);
        kind.validateKey("server", server);
        kind.validateKey("instance", instance);
        InvalidSettingException.checkRange("at", at, Duration.ZERO, Durations.HOUR);
        InvalidSettingException.checkRange("after", after, 0, 0.99);
        InvalidSettingException.checkRange("lasting", duration, Durations.MILLISECOND, Durations.MINUTE);
        InvalidSettingException.checkRange("share", share, 0.0001, 1);
        InvalidSettingException.checkRange("delay", delay, Duration.ofNanos(100_000), Duration.ofSeconds(1));
        InvalidSettingException.checkRange("instance", instance, 1, 8);
    }

    /** Requires validated settings. */
    public FaultAction toAction() {
        int instanceIndex = getInstanceNumber() - 1;
        Duration downtime = requireNonNullElse(duration, Duration.ZERO);
        Server servers = requireNonNullElse(server, Server.BOTH);
        return switch (kind) {
            case SLOW_HOLD -> new FaultAction.SlowHold(requireNonNull(duration));
            case PAUSE_INSTANCE -> new FaultAction.PauseInstance(instanceIndex, requireNonNull(duration));
            case KILL_INSTANCE -> new FaultAction.KillInstance(instanceIndex, downtime);
            case KILL_AFTER_COMMIT -> new FaultAction.KillAfterCommit(instanceIndex, downtime);
            case RESTART_REDIS -> new FaultAction.RestartRedis(downtime);
            case REDIS_FAILOVER -> new FaultAction.FailOverRedis();
            case KILL_DATABASE, KILL_MYSQL -> new FaultAction.KillDatabase(downtime);
            case LATENCY -> new FaultAction.AddLatency(servers, requireNonNull(delay), duration);
            case PARTITION -> new FaultAction.Partition(servers, requireNonNull(duration));
            case CUT -> new FaultAction.CutConnections(servers);
            case CUT_AFTER_COMMIT -> new FaultAction.CutAfterCommit(duration);
        };
    }

    public double getShareOrDefault() {
        return requireNonNullElse(share, DEFAULT_SHARE);
    }

    public int getInstanceNumber() {
        return requireNonNullElse(instance, 1);
    }

    public boolean targetsInstance() {
        return kind.killsInstance() || kind == Kind.PAUSE_INSTANCE;
    }

    public boolean needsRedis() {
        return kind.killsRedis() || server == Server.REDIS;
    }
}
