package io.lockbench.domain.experiment;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.metrics.OperationWrites;
import io.lockbench.domain.metrics.Overlap;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.OperationInfo;
import io.lockbench.domain.operation.RaceRole;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.WorkloadSpec;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Adds to an audit the gaps that only the load's measurements show. */
public final class AuditEvidence {
    private AuditEvidence() {}

    public static Audit qualifyAudit(Audit audit, Writes writes, WorkloadSpec workload) {
        List<OperationInfo> operations = workload.getMix().listOperations();
        if (countPlacedWrites(writes, operations) + audit.unknownStored() == 0) {
            return audit.withGap(EvidenceGap.NOTHING_PLACED);
        }
        Overlap requiredOverlap = workload.getRequiredOverlap();
        Map<String, Boolean> races = findOperationRaces(writes, requiredOverlap);
        if (operations.size() == 1 || races.isEmpty()) {
            return requireNonNull(writes.overlap()).compareTo(requiredOverlap) < 0
                    ? audit.withGap(EvidenceGap.NO_OVERLAP)
                    : audit;
        }
        // An overlap is no evidence if the race for the parameters' first use was already decided.
        return audit.gaps().contains(EvidenceGap.REUSED_PARAMETERS) ? audit : audit.withOperationRaces(races);
    }

    private static Map<String, Boolean> findOperationRaces(Writes writes, Overlap requiredOverlap) {
        Map<String, Boolean> races = new LinkedHashMap<>();
        for (OperationWrites operation : writes.operations()) {
            if (operation.overlap() != null) {
                races.put(operation.name(), operation.overlap().compareTo(requiredOverlap) >= 0);
            }
        }
        return races;
    }

    private static long countPlacedWrites(Writes writes, List<OperationInfo> operations) {
        RaceRole firstRole = operations.stream()
                .map(OperationInfo::raceRole)
                .min(Comparator.naturalOrder())
                .orElse(RaceRole.WRITER);
        return writes.countByStatus(Status.PLACED)
                - IntStream.range(0, writes.operations().size())
                        .filter(index -> operations.get(index).raceRole() != firstRole)
                        .mapToLong(index ->
                                writes.operations().get(index).reasons().getOrDefault(Reason.PLACED, 0L))
                        .sum();
    }
}
