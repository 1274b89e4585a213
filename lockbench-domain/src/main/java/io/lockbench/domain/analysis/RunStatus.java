package io.lockbench.domain.analysis;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.experiment.Result;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The gates of a run and the grade that follows from them. The exit code, JUnit XML, badge and API all use it. */
public record RunStatus(Grade grade, List<Gate> gates) {
    /** The overall outcome of a run or a comparison, in descending order of precedence. */
    public enum Grade {
        @JsonProperty("interrupted")
        INTERRUPTED,
        /** A gate failed. */
        @JsonProperty("unexpected")
        UNEXPECTED,
        /** A gate is undecided. */
        @JsonProperty("not-measured")
        NOT_MEASURED,
        @JsonProperty("as-expected")
        AS_EXPECTED
    }

    static RunStatus of(Result.State state, List<Gate> gates) {
        if (state == Result.State.INTERRUPTED || state == Result.State.RUNNING) {
            return new RunStatus(Grade.INTERRUPTED, gates);
        }
        Set<Gate.Outcome> outcomes = gates.stream().map(Gate::outcome).collect(Collectors.toSet());
        if (outcomes.contains(Gate.Outcome.FAILED)) {
            return new RunStatus(Grade.UNEXPECTED, gates);
        }
        return new RunStatus(outcomes.contains(Gate.Outcome.UNDECIDED) ? Grade.NOT_MEASURED : Grade.AS_EXPECTED, gates);
    }

    /** Returns the findings of the gates with {@code outcome}, violations first. */
    public List<Finding> getFindings(Gate.Outcome outcome) {
        return gates.stream()
                .filter(gate -> gate.outcome() == outcome)
                .sorted(comparing(Gate::kind))
                .flatMap(gate -> gate.findings().stream())
                .toList();
    }

    boolean hasFailed(Gate.Kind kind, String variantName) {
        return gates.stream()
                .anyMatch(gate -> gate.kind() == kind
                        && gate.subject().equals(variantName)
                        && gate.outcome() == Gate.Outcome.FAILED);
    }
}
