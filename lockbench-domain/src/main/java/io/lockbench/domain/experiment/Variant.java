package io.lockbench.domain.experiment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One row of the result. It stores its strategy's traits, so that a stored result does not depend on the registry.
 *
 * @param base the name without the varied settings
 * @param varied the source text of the value of each varied key
 * @param failuresExpected true if a built-in scenario declares that its requests fail, but that expectation was skipped;
 *     otherwise null
 */
public record Variant(
        @JsonProperty("base") String base,
        @JsonProperty("varied") Map<String, String> varied,
        @JsonProperty("traits") Traits traits,
        @JsonProperty("settings") Settings settings,
        @JsonProperty("failuresExpected") @Nullable Boolean failuresExpected) {
    public static final String RATE = "storm.rate";

    public static Variant of(String name, Settings settings) {
        return of(name, Map.of(), settings);
    }

    /** Creates a variant. A user-supplied service or transaction is assumed to be safe. */
    public static Variant of(String base, Map<String, String> varied, Settings settings) {
        return new Variant(
                base,
                varied,
                settings.workload().findDeclaredTraits().orElse(createUserCodeTraits(Traits.Safety.ACROSS_PROCESSES)),
                settings,
                null);
    }

    private static Traits createUserCodeTraits(Traits.Safety safety) {
        return new Traits(safety, true, Traits.HoldConcurrency.EXCLUSIVE, Traits.RequiredResource.NONE);
    }

    /**
     * Marks a user-supplied workload as unsafe, for a scenario that expects its audit to fail. The traits of a built-in
     * strategy are unchanged.
     */
    public Variant withExpectedViolation() {
        return settings.workload().isUserCode()
                ? new Variant(base, varied, createUserCodeTraits(Traits.Safety.UNSAFE), settings, failuresExpected)
                : this;
    }

    public Variant withExpectedFailures() {
        return new Variant(base, varied, traits, settings, true);
    }

    /** Returns a copy that runs an open loop at {@code perSecond}. */
    public Variant withRate(double perSecond) {
        Map<String, String> newVaried = new LinkedHashMap<>(varied);
        newVaried.put(RATE, BigDecimal.valueOf(perSecond).stripTrailingZeros().toPlainString());
        return new Variant(base, newVaried, traits, settings.withRate(perSecond), failuresExpected);
    }

    public String getName() {
        return getNameWithout("");
    }

    /** Returns the name without {@code key}, which is equal for variants that differ only in that key. */
    public String getNameWithout(String key) {
        return base
                + varied.entrySet().stream()
                        .filter(entry -> !entry.getKey().equals(key))
                        .map(entry -> " " + entry.getKey() + "=" + entry.getValue())
                        .collect(joining());
    }

    /** Returns whether this variant has the base name and all varied values of {@code other}. */
    public boolean isDerivedFrom(Variant other) {
        return base.equals(other.base) && varied.entrySet().containsAll(other.varied.entrySet());
    }

    public boolean isDeclaredSafe() {
        return traits.isSafeOn(settings.getInstanceCount())
                && !settings.hasFault(fault -> !Collections.disjoint(fault.getFailureModes(), traits.failureModes()));
    }

    int getRedisNodeCount() {
        return settings.workload().usesRedis() ? 1 : traits.getRedisNodeCount();
    }

    /** Returns the first Redis fault if the variant does not use Redis. */
    public Optional<Fault> findInapplicableFault() {
        return settings.faults().stream()
                .filter(fault -> fault.needsRedis() && getRedisNodeCount() == 0)
                .findFirst();
    }
}
