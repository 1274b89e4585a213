package io.lockbench.domain.explore;

import static java.util.stream.Collectors.toMap;

import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ParameterSampler;
import io.lockbench.domain.workload.order.Order;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One request that is interleaved with others.
 *
 * @param name a letter from A, by its position in its set
 * @param selections by parameter name
 */
public record Actor(
        char name,
        String operationName,
        int operationIndex,
        int product,
        Map<String, ParameterSampler.Selection> selections) {

    public long getOrderId() {
        return name - 'A' + 1L;
    }

    /** Actors go to different instances where there are several. */
    public int getInstanceIndex(int instanceCount) {
        return (name - 'A') % instanceCount;
    }

    public Order createOrder(int quantity) {
        // The exploration's timeout ends an actor, so its deadline is never reached.
        return new Order(
                getOrderId(),
                product,
                quantity,
                System.nanoTime() + Duration.ofDays(1).toNanos(),
                0,
                0,
                operationIndex);
    }

    /** Returns a sampler that gives each of {@code actors} its values. */
    public static ParameterSampler createSampler(Map<String, Parameter> parameters, List<Actor> actors) {
        return new ParameterSampler(parameters, actors.stream().collect(toMap(Actor::getOrderId, Actor::selections)));
    }
}
