package io.lockbench.app.cli;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.report.TextReport;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.analysis.RunAssessment;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base class of the CLI commands. {@code call()} returns the exit code. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    PrintWriter getOut() {
        return requireNonNull(spec).commandLine().getOut();
    }

    PrintWriter getErr() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** Prints a run's report. */
    void printReport(RunAssessment assessment, RunDirectory runDirectory) {
        getOut().println(TextReport.renderReport(assessment));
        getOut().println("Results: " + runDirectory.path());
    }
}
