package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.LiteralNone;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Validatable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The template of an HTTP request to the service. */
@JsonRootName("Call")
public record RequestTemplate(
        @JsonProperty("method") @Nullable Method method,
        @JsonProperty("path") String path,
        @JsonProperty("body") @LiteralNone @Nullable String body,

        @JsonProperty("form") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Secret> form,

        @JsonProperty("headers") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Secret> headers,

        @JsonProperty("capture") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Capture> capture,

        @JsonProperty("outcomes") @Nullable Outcomes outcomes,
        @JsonProperty("poll") @Nullable Poll poll,
        @JsonProperty("origin") Origin origin)
        implements Validatable {

    public RequestTemplate {
        form = requireNonNullElse(form, Map.of());
        headers = requireNonNullElse(headers, Map.of());
        capture = requireNonNullElse(capture, Map.of());
    }

    public RequestTemplate(@Nullable Method method, String path, @Nullable String body) {
        this(method, path, body, Map.of(), Map.of(), Map.of(), null, null, Origin.UNKNOWN);
    }

    static RequestTemplate createGet(String path, Origin origin) {
        return new RequestTemplate(Method.GET, path, null, Map.of(), Map.of(), Map.of(), null, null, origin);
    }

    @Override
    public void validateSettings() {
        Template.checkPath(path);
        Template.checkHeaderNames(headers);
        InvalidSettingException.rejectIf(body != null && !form.isEmpty(), "form", "cannot be combined with body");
    }

    /** Repeats a request until its response matches an outcome. */
    public record Poll(@JsonProperty("every") Duration every) implements Validatable {
        @Override
        public void validateSettings() {
            InvalidSettingException.checkRange("every", every, Durations.MILLISECOND, Durations.MINUTE);
        }
    }

    String formatLabel() {
        return requireNonNullElse(method, Method.POST) + " " + path;
    }

    /** The supported HTTP methods. */
    public enum Method {
        @JsonProperty("get")
        GET,
        @JsonProperty("post")
        POST,
        @JsonProperty("put")
        PUT,
        @JsonProperty("patch")
        PATCH,
        @JsonProperty("delete")
        DELETE
    }

    /** Returns the name in each placeholder of the path, the body, the form and the request's own headers. */
    List<String> listPlaceholders() {
        return Stream.concat(
                        Stream.of(path, body),
                        Stream.concat(form.values().stream(), headers.values().stream())
                                .map(Secret::text))
                .flatMap(text -> Template.findPlaceholders(text).stream())
                .toList();
    }

    /** Returns a copy without the body and the query, which may hold credentials. */
    RequestTemplate maskContent() {
        return new RequestTemplate(
                method,
                path.replaceFirst("(?<=\\?).+", Secret.MASK),
                body == null ? null : Secret.MASK,
                form,
                headers,
                capture,
                outcomes,
                poll,
                origin);
    }

    boolean canWrite() {
        return method != Method.GET;
    }
}
