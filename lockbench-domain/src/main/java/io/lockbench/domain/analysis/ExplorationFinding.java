package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finding of an exploration. */
public sealed interface ExplorationFinding extends Finding {

    /** The exploration ended in {@code state} before every variant was explored. */
    record Unfinished(Result.State state, @Nullable String error) implements ExplorationFinding {}

    /** The verdict on one variant. {@code asExpected} is true for a failure that the scenario declares. */
    record VariantVerdict(ExplorationRow row, boolean asExpected) implements ExplorationFinding {}

    /** The verdicts on several variants. */
    record Overview(List<ExplorationRow> rows, boolean asExpected) implements ExplorationFinding {}

    /** Some branches or operations of a variant were never exercised. */
    record Untested(ExplorationRow row) implements ExplorationFinding {}
}
