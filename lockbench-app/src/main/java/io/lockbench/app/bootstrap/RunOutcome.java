package io.lockbench.app.bootstrap;

import io.lockbench.domain.analysis.RunAssessment;

/** How a run ended. {@code hasInvalidInput} is true if invalid input stopped it after a trial was stored. */
public record RunOutcome(RunAssessment assessment, boolean hasInvalidInput) {}
