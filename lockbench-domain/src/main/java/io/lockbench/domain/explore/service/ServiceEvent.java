package io.lockbench.domain.explore.service;

import io.lockbench.domain.workload.order.OrderResult;

/** Something that the service or one of its servers did. */
sealed interface ServiceEvent {

    /** A request that may be a step is being held. */
    record Requested(ServerRequest request, String shape, long nanos) implements ServiceEvent {}

    record Answered(ServerRequest request, ServerRequest.Response response, long nanos) implements ServiceEvent {}

    /** The actor's last HTTP response has arrived. */
    record Ended(char actor, OrderResult result) implements ServiceEvent {}
}
