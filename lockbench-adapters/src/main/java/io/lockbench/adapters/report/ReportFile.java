package io.lockbench.adapters.report;

import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.Json;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.experiment.Result;
import java.util.List;
import java.util.Map;

/** The files of a run directory. */
public enum ReportFile {
    RESULT("result.json", "application/json"),
    SUMMARY("summary.csv", "text/csv;charset=UTF-8"),
    TRIALS("trials.csv", "text/csv;charset=UTF-8"),
    OPERATIONS("operations.csv", "text/csv;charset=UTF-8"),
    STEPS("steps.csv", "text/csv;charset=UTF-8"),
    MARKDOWN("report.md", "text/markdown;charset=UTF-8"),
    HTML("report.html", "text/html;charset=UTF-8");

    private final String fileName;
    private final String mediaType;

    ReportFile(String fileName, String mediaType) {
        this.fileName = fileName;
        this.mediaType = mediaType;
    }

    public static List<ReportFile> listFiles(Result result) {
        return result.isExploration() ? List.of(RESULT, SUMMARY, MARKDOWN, HTML) : List.of(values());
    }

    /** Returns the content of each file except {@link #RESULT}, keyed by file name. */
    public static Map<String, String> renderReports(RunAssessment assessment) {
        return listFiles(assessment.result()).stream()
                .filter(file -> file != RESULT)
                .collect(toMap(ReportFile::getFileName, file -> file.renderContent(assessment)));
    }

    public String getFileName() {
        return fileName;
    }

    public String getMediaType() {
        return mediaType;
    }

    /** Requires that {@link #listFiles} has this file. */
    public String renderContent(RunAssessment assessment) {
        return switch (this) {
            case RESULT -> Json.MAPPER.writeValueAsString(assessment.result());
            case SUMMARY ->
                switch (assessment) {
                    case Assessment load -> CsvReport.renderSummary(load);
                    case ExplorationAssessment exploration -> CsvReport.renderExplorationSummary(exploration);
                };
            case TRIALS -> CsvReport.renderTrials((Assessment) assessment);
            case OPERATIONS -> CsvReport.renderOperations((Assessment) assessment);
            case STEPS -> CsvReport.renderSteps((Assessment) assessment);
            case MARKDOWN -> MarkdownReport.renderReport(assessment);
            case HTML -> HtmlReport.renderReport(assessment);
        };
    }
}
