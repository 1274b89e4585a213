package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import io.lockbench.domain.ShellCommands;
import io.lockbench.domain.analysis.Diagnosis;
import io.lockbench.domain.analysis.Remedy;
import io.lockbench.domain.analysis.Symptom;
import org.jspecify.annotations.Nullable;

/**
 * A diagnosis for a report that can show tables and code.
 *
 * @param command tests a fix; empty if there is none
 */
@JsonRootName("Finding")
public record DiagnosisView(
        @JsonProperty("title") String title,
        @JsonProperty("evidence") String evidence,
        @JsonProperty("statements") @Nullable Section statements,
        @JsonProperty("remedy") String remedy,
        @JsonProperty("command") String command) {

    static DiagnosisView of(Diagnosis diagnosis) {
        String command = diagnosis.remedy() instanceof Remedy.RunCommand(var arguments)
                ? ShellCommands.formatCommand(arguments)
                : "";
        return new DiagnosisView(
                DiagnosisFormatter.formatTitle(diagnosis),
                diagnosis.symptom() instanceof Symptom.Deadlocks deadlocks && deadlocks.deadlock() != null
                        ? DiagnosisFormatter.formatDeadlockCount(deadlocks)
                        : DiagnosisFormatter.formatEvidence(diagnosis),
                StatementTables.createSection(diagnosis.symptom()).orElse(null),
                command.isEmpty()
                        ? DiagnosisFormatter.formatRemedy(diagnosis)
                        : DiagnosisFormatter.formatAdvice(diagnosis),
                command);
    }
}
