package io.lockbench.adapters.report;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.ExplorationAssessment;
import io.lockbench.domain.analysis.RunAssessment;
import io.lockbench.domain.experiment.Scenario;
import java.util.stream.Stream;

/** Renders the Markdown report: verdict, metrics, violation examples and environment. */
final class MarkdownReport {
    private MarkdownReport() {}

    static String renderReport(RunAssessment assessment) {
        Scenario scenario = assessment.result().scenario();
        Markdown document = new Markdown("LockBench: " + scenario.name());
        if (!scenario.question().isEmpty()) {
            document.appendParagraph("Question: " + scenario.question());
        }
        switch (assessment) {
            case Assessment load -> appendLoadReport(document, load);
            case ExplorationAssessment exploration -> appendExplorationReport(document, exploration);
        }
        return document.toString();
    }

    private static void appendExplorationReport(Markdown document, ExplorationAssessment assessment) {
        document.appendList("Verdict", ExplorationFormatter.formatVerdict(assessment));
        Lanes.createAll(assessment).forEach(document::appendLanes);
        Lanes.createSerialTraces(assessment).forEach(document::appendLanes);
        ExplorationTables.createSections(assessment).forEach(document::appendSection);
    }

    private static void appendLoadReport(Markdown document, Assessment assessment) {
        Scenario scenario = assessment.result().scenario();
        document.appendParagraph("Load: " + SettingsFormatter.describeCommonSettings(scenario) + ".");
        document.appendList(
                "Verdict",
                Stream.concat(FindingFormatter.formatVerdict(assessment).stream(), scenario.notes().stream())
                        .toList());
        if (!assessment.diagnoses().isEmpty()) {
            document.appendHeading("Diagnosis");
        }
        assessment.diagnoses().stream().map(DiagnosisView::of).forEach(document::appendDiagnosis);
        Section.createSections(assessment).forEach(document::appendSection);
    }
}
