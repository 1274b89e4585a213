package io.lockbench.adapters.http;

import io.lockbench.domain.workload.service.SecretVariables;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates the requests of one template. Thread-safe. */
final class RequestRenderer {
    /** Servers resolve such a segment even if it is percent-encoded. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("[^?]*/\\.\\.?(?:[/?]|$)");

    /** The name, and a constant value, are encoded once. */
    private record Header(
            CharSequence name,
            TextTemplate template,
            @Nullable CharSequence constantValue) {
        static Header encodeHeader(String name, TextTemplate template) {
            return new Header(
                    HttpHeaders.createOptimized(name),
                    template,
                    template.isConstant() ? HttpHeaders.createOptimized(template.renderSample()) : null);
        }
    }

    private final HttpMethod method;
    private final TextTemplate path;
    private final @Nullable TextTemplate body;
    private final List<Header> headers;
    private final boolean checksPath;

    /** Not null if no header has a variable, so that all requests can share one set. */
    private final @Nullable MultiMap constantHeaders;

    RequestRenderer(
            HttpMethod method, TextTemplate path, @Nullable TextTemplate body, Map<String, TextTemplate> headers) {
        this.method = method;
        this.path = path;
        this.body = body;
        this.headers = headers.entrySet().stream()
                .map(header -> Header.encodeHeader(header.getKey(), header.getValue()))
                .toList();
        this.checksPath = !path.isConstant() && !hasDotSegment(path.renderSample());
        this.constantHeaders =
                headers.values().stream().allMatch(TextTemplate::isConstant) ? renderHeaders(new Object[0]) : null;
    }

    /** Throws {@link UnsendableValueException} for a value that would change the path or the headers. */
    ConnectionGroup.Request renderRequest(Session session, String pathPrefix) {
        @Nullable Object[] values = session.getValues();
        String renderedPath = path.renderText(values);
        if (checksPath && hasDotSegment(renderedPath)) {
            throw new UnsendableValueException("a value in the path is . or ..");
        }
        return new ConnectionGroup.Request(
                method,
                pathPrefix.isEmpty() ? renderedPath : pathPrefix + renderedPath,
                renderHeadersWithCookies(session),
                body == null ? null : Buffer.buffer(body.renderText(values)));
    }

    private static boolean hasDotSegment(String path) {
        return path.contains("/.") && DOT_SEGMENT.matcher(path).lookingAt();
    }

    private MultiMap renderHeadersWithCookies(Session session) {
        String cookies = session.getCookies().getHeader();
        if (cookies.isEmpty()) {
            return constantHeaders != null ? constantHeaders : renderHeaders(session.getValues());
        }
        MultiMap requestHeaders = renderHeaders(session.getValues());
        String configuredCookies = requestHeaders.get(HttpHeaders.COOKIE);
        return requestHeaders.set(
                HttpHeaders.COOKIE, configuredCookies == null ? cookies : configuredCookies + "; " + cookies);
    }

    /** Omits a header whose capture does not exist yet. */
    private MultiMap renderHeaders(@Nullable Object[] values) {
        MultiMap requestHeaders = HttpHeaders.headers();
        for (Header header : headers) {
            if (header.constantValue() != null) {
                requestHeaders.add(header.name(), header.constantValue());
            } else if (header.template().hasAllValues(values)) {
                requestHeaders.add(header.name(), header.template().renderText(values));
            }
        }
        return requestHeaders;
    }

    /** Renders the idempotency headers of {@code request} again, with the values of {@code session}. */
    void replaceIdempotencyKeys(ConnectionGroup.Request request, Session session) {
        for (Header header : headers) {
            if (SecretVariables.isIdempotencyHeader(header.name().toString())
                    && !header.template().isConstant()
                    && header.template().hasAllValues(session.getValues())) {
                request.headers().set(header.name(), header.template().renderText(session.getValues()));
            }
        }
    }
}
