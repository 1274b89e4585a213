package io.lockbench.domain.workload.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A response of the user's service, as outcomes and captures read it. */
public interface ServiceResponse {
    int getStatus();

    /** Returns the values of the header {@code name}, in order. */
    List<String> getHeaders(String name);

    /** Returns why the body cannot be read completely, or null if it can. */
    @Nullable
    String findBodyError();

    String getText();

    /**
     * Returns the JSON value at {@code pointer}: a {@link String}, a {@link Number}, or another object whose {@code
     * toString} is JSON. Returns null if the body is not JSON, or the value is absent or null.
     */
    @Nullable
    Object findValue(String pointer);

    default boolean isSuccess() {
        return getStatus() / 100 == 2;
    }
}
