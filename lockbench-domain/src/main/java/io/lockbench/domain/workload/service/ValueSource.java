package io.lockbench.domain.workload.service;

import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Validatable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The source of one value of a service: a GET response, or the result of a query. */
public interface ValueSource extends Validatable {
    @Nullable
    String path();

    @Nullable
    String json();

    @Nullable
    String sql();

    Origin origin();

    /** Returns the request, unless the source is a query. */
    default Optional<RequestTemplate> findRequest() {
        return Optional.ofNullable(path()).map(path -> RequestTemplate.createGet(path, origin()));
    }

    /** {@code parameterAdvice} says what the query can use instead of a placeholder. */
    default void validateSource(String parameterAdvice) {
        InvalidSettingException.rejectIf(path() == null && sql() == null, "path", "is required unless sql is set");
        InvalidSettingException.rejectIf(
                sql() != null && (path() != null || json() != null), "sql", "cannot be combined with path or json");
        InvalidSettingException.rejectIf(
                !Template.findPlaceholders(sql()).isEmpty(), "sql", "cannot use ${...}; " + parameterAdvice);
        Template.checkPath(path());
        Template.checkPointer(json());
    }
}
