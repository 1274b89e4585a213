package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.LiteralNone;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Validatable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of a reset: a request, an SQL script for {@code service.database}, or a command that runs without a shell. */
public record ResetStep(
        @JsonProperty("method") RequestTemplate.@Nullable Method method,
        @JsonProperty("path") @Nullable String path,
        @JsonProperty("body") @LiteralNone @Nullable String body,

        @JsonProperty("form") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Secret> form,

        @JsonProperty("headers") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Secret> headers,

        @JsonProperty("capture") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Capture> capture,

        @JsonProperty("sql") @Nullable String sql,

        @JsonProperty("command") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> command,

        @JsonProperty("origin") Origin origin)
        implements Validatable {

    public ResetStep {
        form = requireNonNullElse(form, Map.of());
        headers = requireNonNullElse(headers, Map.of());
        capture = requireNonNullElse(capture, Map.of());
        command = requireNonNullElse(command, List.of());
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                path == null && sql == null && command.isEmpty(),
                "path",
                "needs a value, unless the step has sql or command");
        InvalidSettingException.rejectIf(
                Stream.of(path != null, sql != null, !command.isEmpty())
                                .filter(given -> given)
                                .count()
                        > 1,
                sql != null ? "sql" : "command",
                "cannot be combined with another of path, sql and command. Write a list of steps");
        findRequest().ifPresent(RequestTemplate::validateSettings);
        if (path == null
                && (method != null || body != null || !form.isEmpty() || !headers.isEmpty() || !capture.isEmpty())) {
            throw new InvalidInputException(
                    "method, body, form, headers and capture apply only to a reset step that has a path");
        }
        InvalidSettingException.rejectIf(!Template.findPlaceholders(sql).isEmpty(), "sql", "cannot use ${...}");
        InvalidSettingException.rejectIf(
                command.stream().anyMatch(argument -> argument.contains("${" + Template.ENV_PREFIX)),
                "command",
                "cannot use ${env:NAME}, because other users can read a command line. The program inherits the environment, so read the variable in a script");
    }

    /** Returns the request, unless this step is SQL or a command. */
    public Optional<RequestTemplate> findRequest() {
        return Optional.ofNullable(path)
                .map(requestPath ->
                        new RequestTemplate(method, requestPath, body, form, headers, capture, null, null, origin));
    }
}
