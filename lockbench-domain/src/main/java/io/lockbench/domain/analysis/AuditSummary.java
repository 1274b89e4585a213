package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.invariant.Rule;
import java.util.List;
import java.util.stream.Stream;

/** The audits of one variant. Violations from invalid trials and from the warm-up also count. */
public final class AuditSummary {
    private final Variant variant;
    private final Audit audit;
    private final List<FailedAudit> failedAudits;

    AuditSummary(Variant variant, List<Trial> trials, List<Audit> warmUpAudits) {
        this.variant = variant;
        this.audit = Audit.mergeAudits(trials.stream().map(Trial::audit).toList());
        this.failedAudits = Stream.concat(
                        trials.stream()
                                .map(trial -> new FailedAudit(
                                        trial.number(), trial.audit().violations())),
                        warmUpAudits.stream().map(warmUp -> new FailedAudit(null, warmUp.violations())))
                .filter(failed -> !failed.violations().isEmpty())
                .toList();
    }

    /** Returns the merged audit of all trials, without the warm-up. */
    public Audit getMergedAudit() {
        return audit;
    }

    /** Returns the audits of the trials and the warm-up that found a violation. */
    public List<FailedAudit> getFailedAudits() {
        return failedAudits;
    }

    public boolean hasViolations() {
        return !failedAudits.isEmpty();
    }

    public AuditVerdict getVerdict() {
        return hasViolations() ? AuditVerdict.FAIL : audit.getVerdict();
    }

    /** Returns the workload's rules that were not checked, or that the load could not have violated. */
    public List<Rule> getUntestedRules() {
        return variant.settings().workload().getStandardRules().stream()
                .filter(rule ->
                        !audit.checked().contains(rule) || audit.untested().contains(rule))
                .toList();
    }
}
