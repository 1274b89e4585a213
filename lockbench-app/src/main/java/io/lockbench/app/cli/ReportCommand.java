package io.lockbench.app.cli;

import io.lockbench.adapters.k6.K6Directory;
import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.RunStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Write and print the reports of a run directory, or of a directory of k6 output.")
final class ReportCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DIR",
            description = "A directory with a result.json, or with k6's JSON output.")
    private List<Path> directories = new ArrayList<>();

    @Override
    public Integer call() {
        Set<RunStatus.Grade> grades = EnumSet.noneOf(RunStatus.Grade.class);
        for (Path path : directories) {
            RunDirectory runDirectory = new RunDirectory(path);
            new K6Directory(path, runDirectory.getResultFile()).importNewOutput(runDirectory::saveResult);
            RunAssessment assessment = RunAssessment.of(runDirectory.readResult());
            runDirectory.writeReports(ReportFile.renderReports(assessment));
            printReport(assessment, runDirectory);
            grades.add(assessment.getGrade());
        }
        return ExitCodes.fromGrade(Collections.min(grades));
    }
}
