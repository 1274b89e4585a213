package io.lockbench.app.cli;

import io.lockbench.app.bootstrap.RunOutcome;
import io.lockbench.domain.analysis.RunStatus;

/** The process exit codes. They are a stable interface for scripts. */
final class ExitCodes {
    static final int OK = 0;
    static final int UNEXPECTED = 1;
    static final int INVALID_INPUT = 2;
    static final int ENVIRONMENT = 3;
    static final int INTERRUPTED = 130;

    private ExitCodes() {}

    /** A failed gate takes priority over invalid input, which takes priority over the missing trials that it caused. */
    static int fromOutcome(RunOutcome outcome) {
        RunStatus.Grade grade = outcome.assessment().getGrade();
        return outcome.hasInvalidInput() && grade != RunStatus.Grade.UNEXPECTED ? INVALID_INPUT : fromGrade(grade);
    }

    static int fromGrade(RunStatus.Grade grade) {
        return switch (grade) {
            case AS_EXPECTED -> OK;
            case UNEXPECTED -> UNEXPECTED;
            case NOT_MEASURED -> ENVIRONMENT;
            case INTERRUPTED -> INTERRUPTED;
        };
    }
}
