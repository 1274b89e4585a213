package io.lockbench.domain.analysis;

import io.lockbench.domain.invariant.Rule;
import java.util.List;

/** A finding of a {@link Comparison}, apart from the changes of its metrics. */
public sealed interface ComparisonFinding {
    /** Returns the grade that this finding alone gives the comparison. */
    default RunStatus.Grade getGrade() {
        return switch (this) {
            case NewFailure _ -> RunStatus.Grade.UNEXPECTED;
            case Undecided _, WeakerAudit _ -> RunStatus.Grade.NOT_MEASURED;
            case ExistingFailure _, OnlyInBaseline _, OnlyInCandidate _ -> RunStatus.Grade.AS_EXPECTED;
        };
    }

    /** A gate fails only in the candidate run. {@code variantName} is empty if the gate covers the whole run. */
    record NewFailure(String variantName, Finding finding) implements ComparisonFinding {}

    /** A gate fails in both runs. */
    record ExistingFailure(Finding finding) implements ComparisonFinding {}

    /** One run has too little evidence for a comparison. */
    record Undecided(boolean inCandidate, Finding finding) implements ComparisonFinding {}

    /** The candidate run no longer tests {@code rules} and the user's {@code checkNames}. */
    record WeakerAudit(String variantName, List<Rule> rules, List<String> checkNames) implements ComparisonFinding {}

    /** Variants that the candidate run lacks. */
    record OnlyInBaseline(List<String> variantNames) implements ComparisonFinding {}

    /** Variants that the baseline run lacks. */
    record OnlyInCandidate(List<String> variantNames) implements ComparisonFinding {}
}
