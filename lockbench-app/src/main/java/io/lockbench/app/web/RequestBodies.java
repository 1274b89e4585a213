package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.scenario.Yaml;
import io.lockbench.domain.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.http.MediaType;

/**
 * Reads request bodies that contain settings. JSON is parsed as YAML, of which it is a subset, so both formats produce
 * the same validation messages.
 */
final class RequestBodies {
    static final String JSON = MediaType.APPLICATION_JSON_VALUE;
    static final String YAML = MediaType.APPLICATION_YAML_VALUE;

    private RequestBodies() {}

    static byte[] readSettingsBody(HttpServletRequest request) {
        try {
            byte[] body = request.getInputStream().readNBytes(Yaml.MAX_BYTES + 1);
            // JSON may be indented with tabs, which YAML forbids. Replacing them is safe: a JSON string cannot contain
            // a literal tab.
            return requireNonNullElse(request.getContentType(), JSON).startsWith(JSON)
                    ? new String(body, UTF_8).replace('\t', ' ').getBytes(UTF_8)
                    : body;
        } catch (IOException e) {
            throw new InvalidInputException("the request's body was truncated");
        }
    }
}
