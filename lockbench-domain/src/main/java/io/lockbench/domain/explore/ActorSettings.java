package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Names;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Shorthand;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code explore.actors}.
 *
 * @param operation null if the scenario has only one
 * @param values by parameter name. A scenario writes them beside {@code operation}
 */
public record ActorSettings(
        @JsonProperty("operation") @Shorthand @Nullable String operation,
        @JsonProperty("values") Map<String, String> values,
        @JsonProperty("origin") Origin origin) {

    ActorSettings maskValues(Set<String> secretNames) {
        Map<String, String> masked = new LinkedHashMap<>(values);
        masked.replaceAll((name, value) -> Names.findName(name, secretNames).isPresent() ? Secret.MASK : value);
        return new ActorSettings(operation, masked, origin);
    }
}
