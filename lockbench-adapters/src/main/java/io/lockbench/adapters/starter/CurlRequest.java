package io.lockbench.adapters.starter;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The request that a curl command sends. Its text may contain credentials and {@link VariableReferences}.
 *
 * @param origin the scheme, host and port
 * @param query without the {@code ?}; empty if there is none
 * @param headers by name, ignoring case
 * @param basicAuthentication whether the command has {@code -u}, or a user in its URL
 * @param notes sentences about options that have no equivalent
 */
record CurlRequest(
        String method,
        String origin,
        String path,
        String query,
        Map<String, String> headers,
        boolean basicAuthentication,
        @Nullable String body,
        List<String> notes) {}
