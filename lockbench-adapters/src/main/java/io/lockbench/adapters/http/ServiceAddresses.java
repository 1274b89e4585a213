package io.lockbench.adapters.http;

import io.lockbench.adapters.ServerUrl;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a service that LockBench started can be reached.
 *
 * @param urls one per instance
 * @param database the direct URL of its database, or null if it has none
 * @param secrets the credentials in its environment
 */
public record ServiceAddresses(List<String> urls, @Nullable ServerUrl database, Set<String> secrets) {
    /** For a service whose settings have its addresses. */
    public static final ServiceAddresses NONE = new ServiceAddresses(List.of(), null, Set.of());

    @Override
    public String toString() {
        return String.join(", ", urls);
    }
}
