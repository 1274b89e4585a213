package io.lockbench.domain.workload.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Validatable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A GET request that returns 2xx for a stored order, and 404 for any other.
 *
 * @param json for a service that returns 200 in both cases: a JSON Pointer to a field that is absent, null, false, 0
 *     or empty unless the order is stored
 */
public record OrderLookup(
        @JsonProperty("path") String path,
        @JsonProperty("json") @Nullable String json,
        @JsonProperty("origin") Origin origin)
        implements Validatable {
    @Override
    public void validateSettings() {
        Template.checkPath(path);
        InvalidSettingException.rejectIf(listIdNames().isEmpty(), "path", "must contain ${order} or ${uuid}");
        Template.checkPointer(json);
    }

    /** Returns the variables in the path that identify an order. */
    List<String> listIdNames() {
        return Stream.of("order", ServiceVariables.UUID_NAME)
                .filter(Template.findPlaceholders(path)::contains)
                .toList();
    }

    public RequestTemplate toRequest() {
        return RequestTemplate.createGet(path, origin);
    }
}
