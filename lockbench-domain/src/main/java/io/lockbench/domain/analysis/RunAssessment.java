package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Result;
import java.util.List;

/** A stored result with its verdict, from a run under load or from an exploration. */
public sealed interface RunAssessment permits Assessment, ExplorationAssessment {

    static RunAssessment of(Result result) {
        return result.isExploration() ? ExplorationAssessment.of(result) : Assessment.of(result);
    }

    Result result();

    RunStatus status();

    /** Returns the findings, in descending order of importance. */
    List<Finding> findings();

    List<Expectation.Check> checks();

    default RunStatus.Grade getGrade() {
        return status().grade();
    }
}
