package io.lockbench.domain.explore.service;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.sql.Branch;
import io.lockbench.domain.workload.sql.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the schedules of one variant share.
 *
 * @param expiresLeases whether the expiry of a Redis key is a step
 */
record ServiceContext(
        ServiceSpec spec, ExploredService service, TrafficGate gate, TrafficModel model, boolean expiresLeases) {

    private static final String RESPONSE_CONDITION = "its response is listed in service.outcomes";

    /** Returns a branch for each refusal that the outcomes of the operation list. */
    List<Branch> listBranches(String operationName) {
        List<RequestTemplate> steps = getOperation(operationName).steps();
        List<Outcomes> outcomes = Stream.concat(
                        Stream.of(spec.service().outcomes()),
                        steps.stream().flatMap(step -> Stream.ofNullable(step.outcomes())))
                .toList();
        List<Branch> branches = new ArrayList<>();
        if (outcomes.stream().anyMatch(listed -> !listed.soldOut().isEmpty())) {
            branches.add(new Branch(operationName, steps.size() - 1, RESPONSE_CONDITION, Step.Then.SOLD_OUT));
        }
        if (outcomes.stream().anyMatch(listed -> !listed.rejected().isEmpty())) {
            branches.add(new Branch(operationName, steps.size() - 1, RESPONSE_CONDITION, Step.Then.REJECTED));
        }
        return branches;
    }

    HttpOperation getOperation(String name) {
        return requireNonNull(spec.service().resolveOperations().get(name));
    }
}
