package io.lockbench.domain.invariant;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Combines the independent parts of one trial's audit. A part that fails does not discard another's violations. */
public final class AuditCollector {
    private final List<Audit> parts = new ArrayList<>();
    private @Nullable RuntimeException firstFailure;

    /** Runs a step that reads data, and returns whether it succeeded. */
    public boolean runStep(Runnable step) {
        try {
            step.run();
            return true;
        } catch (AuditIncompleteException e) {
            parts.add(e.getPartialAudit());
            firstFailure = requireNonNullElse(firstFailure, e.getFailure());
        } catch (EnvironmentException | InvalidInputException e) {
            firstFailure = requireNonNullElse(firstFailure, e);
        }
        return false;
    }

    public void addAudit(Supplier<Audit> part) {
        runStep(() -> parts.add(part.get()));
    }

    /** Throws {@link AuditIncompleteException} if a step failed. */
    public Audit toAudit() {
        // Each part has its own rules, so each of its gaps remains.
        Audit audit = Audit.mergeAudits(parts)
                .withGaps(parts.stream()
                        .flatMap(part -> part.gaps().stream())
                        .distinct()
                        .sorted()
                        .toList());
        if (firstFailure != null) {
            throw new AuditIncompleteException(audit, firstFailure);
        }
        return audit;
    }
}
