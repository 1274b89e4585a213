package io.lockbench.domain.analysis;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the violations that state in a started service's memory could explain: those of every storm but the first. */
final class MemoryStateSuspicion {
    private MemoryStateSuspicion() {}

    static Optional<Finding> findSuspectVariants(Result result) {
        List<String> names = result.scenario().variants().stream()
                .filter(variant -> isSuspect(result, variant))
                .map(Variant::getName)
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(new RunFinding.MemoryStateSuspected(names));
    }

    private static boolean isSuspect(Result result, Variant variant) {
        Settings settings = variant.settings();
        if (!settings.workload().retainsMemoryState() || !settings.faults().isEmpty() || !variant.isDeclaredSafe()) {
            return false;
        }
        List<Boolean> violatedByStorm = new ArrayList<>();
        if (settings.needsWarmUp()) {
            // Variants with the same key share a warm-up.
            violatedByStorm.add(result.scenario().variants().stream()
                    .anyMatch(other -> getWarmUpKey(other).equals(getWarmUpKey(variant))
                            && result.findWarmUpAudit(other).isPresent()));
        }
        result.getTrials(variant)
                .forEach(trial -> violatedByStorm.add(trial.audit().hasViolations()));
        return violatedByStorm.size() > 1 && violatedByStorm.lastIndexOf(false) == 0;
    }

    private static Object getWarmUpKey(Variant variant) {
        return variant.settings().workload().getWarmUpKey(variant.base());
    }
}
