package io.lockbench.app.cli;

import io.lockbench.adapters.k6.K6Directory;
import io.lockbench.adapters.report.ComparisonReport;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Comparison;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compare two runs. Exit with 1 on a regression or a newly failed audit.",
        sortOptions = false)
final class CompareCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "BASE", description = "The baseline run's directory.")
    private Path baseDirectory = Path.of("");

    @Parameters(index = "1", paramLabel = "NEW", description = "The new run's directory.")
    private Path newDirectory = Path.of("");

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "The largest relative change to ignore. Default: 10%%.")
    private String tolerance = "10%";

    @Option(
            names = "--markdown",
            paramLabel = "FILE",
            description = "Also write the comparison as Markdown, for a pull request.")
    private @Nullable Path markdownPath;

    @Override
    public Integer call() {
        // A value such as 0.1 without a percent sign is ambiguous: 10% or 0.1%.
        if (!tolerance.matches("\\d{1,2}(\\.\\d+)? ?%|0|[2-9]|[1-9]\\d")) {
            throw new InvalidInputException(
                    "--tolerance must be a percentage below 100, such as 10%, but is '" + tolerance + "'");
        }
        OutputFile markdownFile = new OutputFile("--markdown", markdownPath);
        Comparison comparison = Comparison.of(
                assessRun(baseDirectory),
                assessRun(newDirectory),
                Double.parseDouble(tolerance.replace("%", "")) / 100);
        ComparisonReport report = ComparisonReport.of(comparison);
        getOut().print(report.formatText());
        getOut().flush();
        return markdownFile.writeAfterVerdict(
                report::formatMarkdown, ExitCodes.fromGrade(comparison.getGrade()), getErr());
    }

    private static Assessment assessRun(Path path) {
        RunDirectory runDirectory = new RunDirectory(path);
        if (runDirectory.hasResult()) {
            new K6Directory(path, runDirectory.getResultFile()).importNewOutput(runDirectory::saveResult);
        }
        return Assessment.of(runDirectory.readResult());
    }
}
