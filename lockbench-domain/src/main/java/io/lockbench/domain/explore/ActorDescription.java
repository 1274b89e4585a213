package io.lockbench.domain.explore;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;

/**
 * An actor as reports show it.
 *
 * @param values the parameters that its operation uses, with secrets masked
 */
public record ActorDescription(
        @JsonProperty("name") char name,
        @JsonProperty("operation") String operationName,
        @JsonProperty("values") Map<String, String> values) {}
