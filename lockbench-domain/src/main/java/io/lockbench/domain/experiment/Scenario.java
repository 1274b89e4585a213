package io.lockbench.domain.experiment;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.workload.WorkloadSpec;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An experiment with all defaults applied.
 *
 * @param limits if not empty, the run searches for the highest rate at which each variant meets these limits
 * @param notes messages about how the scenario was resolved, such as skipped expectations
 * @param command the command line that reproduces the run; empty if the scenario was not loaded from a file
 */
public record Scenario(
        @JsonProperty("name") String name,
        @JsonProperty("question") String question,
        @JsonProperty("variants") List<Variant> variants,
        @JsonProperty("repeats") int repeats,
        @JsonProperty("seed") long seed,
        @JsonProperty("expect") List<String> expect,
        @JsonProperty("limits") List<String> limits,
        @JsonProperty("notes") List<String> notes,
        @JsonProperty("command") List<String> command) {
    public static final int MAX_VARIANT_COUNT = 256;

    /** Returns the first variant's workload. All variants have the same kind. */
    public WorkloadSpec getWorkload() {
        return variants.getFirst().settings().workload();
    }

    public List<DatabaseEngine> listEngines() {
        return variants.stream()
                .map(variant -> variant.settings().getEngine())
                .distinct()
                .sorted()
                .toList();
    }

    public int getRedisNodeCount() {
        return variants.stream().mapToInt(Variant::getRedisNodeCount).max().orElse(0);
    }

    public boolean anyVariantMatches(Predicate<Settings> predicate) {
        return variants.stream().map(Variant::settings).anyMatch(predicate);
    }

    public boolean isSearch() {
        return !limits.isEmpty();
    }

    /** Returns the number of invalid trials per variant that may be repeated. */
    public int computeMaxRepeatedTrialCount() {
        return Math.max(2, repeats);
    }

    public Scenario withVariants(List<Variant> newVariants) {
        return new Scenario(name, question, newVariants, repeats, seed, expect, limits, notes, command);
    }

    public Scenario withCommand(List<String> newCommand) {
        return new Scenario(name, question, variants, repeats, seed, expect, limits, notes, newCommand);
    }

    public Scenario withExpectations(List<String> expressions) {
        return new Scenario(name, question, variants, repeats, seed, expressions, limits, notes, command);
    }

    public Scenario withNote(String note) {
        return new Scenario(
                name,
                question,
                variants,
                repeats,
                seed,
                expect,
                limits,
                Stream.concat(notes.stream(), Stream.of(note)).toList(),
                command);
    }
}
