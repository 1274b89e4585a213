package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.report.ComparisonReport;
import io.lockbench.adapters.report.DiagnosisFormatter;
import io.lockbench.adapters.report.FindingFormatter;
import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.report.ReportView;
import io.lockbench.adapters.scenario.RequestParser;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Cause;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.analysis.RunStatus;
import io.lockbench.domain.experiment.Result;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The endpoints that submit, monitor and cancel runs, and serve their reports. */
@RestController
@RequestMapping("/api")
class RunController {
    private static final String EXAMPLE_REQUEST =
            "{\"scenario\": \"bleed\", \"strategies\": [\"PESSIMISTIC\"], \"set\": {\"hold\": \"5ms\"}, \"vary\": {\"pool.size\": [5, 20]}}";

    private final RunQueue runs;

    /** The assessment of a run. {@code grade} determines the CLI's exit code. */
    record VerdictView(
            @JsonProperty("grade") RunStatus.Grade grade,
            @JsonProperty("verdict") List<String> verdict,
            @JsonProperty("diagnosis") List<Diagnosis> diagnosis,
            @JsonProperty("notes") List<String> notes,
            @JsonProperty("expectations") List<Check> expectations) {}

    /** A formatted diagnosis. The record's name is its OpenAPI schema name. */
    record Diagnosis(
            @JsonProperty("cause") Cause cause,
            @JsonProperty("variants") List<String> variantNames,
            @JsonProperty("evidence") String evidence,
            @JsonProperty("remedy") String remedy) {}

    /** A formatted expectation check. The record's name is its OpenAPI schema name. */
    record Check(
            @JsonProperty("claim") String expression,
            @JsonProperty("held") boolean passed,
            @JsonProperty("figures") String comparedValues) {}

    RunController(RunQueue runs) {
        this.runs = runs;
    }

    @Operation(
            operationId = "submit",
            summary = "Queue a run of a built-in scenario by name, or of a whole scenario; 429 when the queue is full")
    @RequestBody(required = true, content = @Content(schema = @Schema(type = "object", example = EXAMPLE_REQUEST)))
    @ResponseStatus(HttpStatus.ACCEPTED)
    @PostMapping(
            path = "/runs",
            consumes = {RequestBodies.JSON, RequestBodies.YAML})
    ResponseEntity<RunView> submitRun(HttpServletRequest request) {
        RunView run = runs.submitRun(
                RequestParser.parseRunRequest(RequestBodies.readSettingsBody(request), BuiltInScenarios::getSource));
        return ResponseEntity.accepted()
                .location(URI.create("/api/runs/" + run.id()))
                .contentType(MediaType.APPLICATION_JSON)
                .body(run);
    }

    @Operation(operationId = "list_1", summary = "List the runs, newest first")
    @GetMapping("/runs")
    List<RunView> listRuns() {
        return runs.listRuns();
    }

    @Operation(operationId = "run", summary = "A run's state and progress")
    @GetMapping("/runs/{run}")
    RunView getRun(@PathVariable("run") String runId) {
        return runs.getView(runId);
    }

    @Operation(operationId = "cancel", summary = "Cancel a run, keeping its finished trials; 409 if it has ended")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @PostMapping("/runs/{run}/cancel")
    RunView cancelRun(@PathVariable("run") String runId) {
        return runs.cancelRun(runId);
    }

    @Operation(operationId = "verdict", summary = "A run's verdict and expectations; 409 until it has ended")
    @GetMapping("/runs/{run}/verdict")
    VerdictView getVerdict(@PathVariable("run") String runId) {
        RunAssessment assessment = assessRun(runId);
        return new VerdictView(
                assessment.getGrade(),
                FindingFormatter.formatVerdict(assessment),
                (assessment instanceof Assessment load
                                ? load.diagnoses().stream()
                                : Stream.<io.lockbench.domain.analysis.Diagnosis>empty())
                        .map(diagnosis -> new Diagnosis(
                                diagnosis.cause(),
                                diagnosis.variantNames(),
                                DiagnosisFormatter.formatEvidence(diagnosis),
                                DiagnosisFormatter.formatRemedy(diagnosis)))
                        .toList(),
                assessment.result().scenario().notes(),
                assessment.checks().stream()
                        .map(check -> new Check(
                                check.expression(), check.passed(), FindingFormatter.formatCheckValues(check)))
                        .toList());
    }

    @Operation(
            operationId = "timelines",
            summary = "The timeline of each variant's latest trial, while the run is under way")
    @GetMapping("/runs/{run}/timelines")
    List<ActiveRun.LiveTimeline> getTimelines(@PathVariable("run") String runId) {
        return runs.getTimelines(runId);
    }

    @Operation(operationId = "charts", summary = "What report.html draws; 409 until the run has ended")
    @GetMapping("/runs/{run}/charts")
    ReportView getCharts(@PathVariable("run") String runId) {
        return ReportView.of(assessRun(runId));
    }

    @Operation(operationId = "compare", summary = "Compare a run with an earlier one, with a tolerance of 10%")
    @GetMapping("/runs/{run}/comparison/{base}")
    ComparisonReport compareRuns(@PathVariable("run") String runId, @PathVariable("base") String baseRunId) {
        return ComparisonReport.of(
                Comparison.of(Assessment.of(readResult(baseRunId)), Assessment.of(readResult(runId)), 0.1));
    }

    @Operation(
            operationId = "report",
            summary =
                    "Download result.json, summary.csv, trials.csv, operations.csv, steps.csv, report.md or report.html; 409 until the run has ended")
    @GetMapping("/runs/{run}/{file}")
    ResponseEntity<byte[]> downloadReport(@PathVariable("run") String runId, @PathVariable("file") String fileName) {
        Result result = readResult(runId);
        List<ReportFile> files = ReportFile.listFiles(result);
        ReportFile report = files.stream()
                .filter(reportFile -> reportFile.getFileName().equals(fileName))
                .findFirst()
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND,
                        "a run's files are "
                                + Formats.formatList(files.stream()
                                        .map(ReportFile::getFileName)
                                        .toList())));
        // Rendered from the result, because a killed run has no report files.
        return ResponseEntity.ok()
                .contentType(MediaType.parseMediaType(report.getMediaType()))
                .body(report.renderContent(RunAssessment.of(result)).getBytes(UTF_8));
    }

    private RunAssessment assessRun(String runId) {
        return RunAssessment.of(readResult(runId));
    }

    private Result readResult(String runId) {
        if (runs.isActive(runId)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "the run has not ended yet");
        }
        return runs.readResult(runId);
    }
}
