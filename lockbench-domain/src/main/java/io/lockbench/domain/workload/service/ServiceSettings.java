package io.lockbench.domain.workload.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.Default;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Origin;
import io.lockbench.domain.Secret;
import io.lockbench.domain.Validatable;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.workload.mix.OperationSettings;
import io.lockbench.domain.workload.order.StockSettings;
import io.lockbench.domain.workload.sql.Check;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a user's HTTP API.
 *
 * @param urls empty if LockBench starts the service with {@code command}
 * @param restart whether each trial gets new processes
 * @param trust a PEM file of the certificate authorities to trust for HTTPS, instead of the JDK's default trust store
 * @param reset the reset if it is one step; a list of steps is in {@code resetSteps}
 * @param operations the scenario's {@code operations}; empty if {@code write} is set
 * @param settle the maximum time that the service's reads may lag behind its writes
 */
public record ServiceSettings(
        @JsonProperty("url")
        @JsonFormat(
                with = {
                    JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
                    JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED
                })
        List<String> urls,

        @JsonProperty("command") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<LocatedText> command,

        @JsonProperty("env") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, LocatedText> env,

        @JsonProperty("ready") @Nullable Readiness ready,

        @JsonProperty("restart") @Default("false") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean restart,

        @JsonProperty("database") @Nullable Secret database,
        @JsonProperty("headers") Map<String, Secret> headers,
        @JsonProperty("trust") @Nullable String trust,
        @JsonProperty("reset") @Nullable ResetStep reset,

        @JsonProperty("resetSteps") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<ResetStep> resetSteps,

        @JsonProperty("login") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<RequestTemplate> login,

        @JsonProperty("write") @Nullable RequestTemplate write,

        @JsonProperty("operations") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, HttpOperation> operations,

        @JsonProperty("read") @Nullable RequestTemplate read,
        @JsonProperty("outcomes") Outcomes outcomes,
        @JsonProperty("stock") @Nullable StockSource stock,
        @JsonProperty("order") @Nullable OrderLookup order,

        @JsonProperty("state") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, StateSource> state,

        @JsonProperty("checks") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Check> checks,

        @JsonProperty("settle") @Default("0s") Duration settle,
        @JsonProperty("origin") Origin origin)
        implements Validatable {
    /** Limits the cost of the audit, which reads each product twice per trial. */
    private static final int MAX_PRODUCT_COUNT = 10_000;

    public ServiceSettings {
        command = requireNonNullElse(command, List.of());
        env = requireNonNullElse(env, Map.of());
        resetSteps = requireNonNullElse(resetSteps, List.of());
        login = requireNonNullElse(login, List.of());
        operations = requireNonNullElse(operations, Map.of());
        state = requireNonNullElse(state, Map.of());
        checks = requireNonNullElse(checks, Map.of());
    }

    /** Creates the settings of a service that has only operations and a probe. */
    public static ServiceSettings ofOperations(
            String url,
            Map<String, Secret> headers,
            Map<String, HttpOperation> operations,
            RequestTemplate read,
            Outcomes outcomes) {
        return new ServiceSettings(
                List.of(url),
                List.of(),
                Map.of(),
                null,
                /* restart= */ false,
                null,
                headers,
                null,
                null,
                List.of(),
                List.of(),
                null,
                operations,
                read,
                outcomes,
                null,
                null,
                Map.of(),
                Map.of(),
                Duration.ZERO,
                Origin.UNKNOWN);
    }

    /** Returns a copy for storage, without the values of the login and the secrets in {@code env}. */
    public ServiceSettings maskSecrets() {
        return new ServiceSettings(
                urls,
                command,
                getCommand().maskEnv(),
                ready,
                restart,
                database,
                headers,
                trust,
                reset,
                resetSteps,
                login.stream().map(RequestTemplate::maskContent).toList(),
                write,
                operations,
                read,
                outcomes,
                stock,
                order,
                state,
                checks,
                settle,
                origin);
    }

    /** Returns whether LockBench starts the service. */
    public boolean isStarted() {
        return !command.isEmpty();
    }

    public ServiceCommand getCommand() {
        return new ServiceCommand(command, env);
    }

    public Readiness getReadiness() {
        return requireNonNullElse(ready, Readiness.DEFAULT);
    }

    /** Returns whether the service has a database that its SQL can run on. */
    public boolean hasDatabase() {
        return database != null || getCommand().usesDatabase();
    }

    public List<ResetStep> listResetSteps() {
        return reset != null ? List.of(reset) : resetSteps;
    }

    public List<RequestTemplate> listResetRequests() {
        return listResetSteps().stream()
                .flatMap(step -> step.findRequest().stream())
                .toList();
    }

    private List<RequestTemplate> listOperationSteps() {
        return resolveOperations().values().stream()
                .flatMap(operation -> operation.steps().stream())
                .toList();
    }

    /** Returns the requests that can have headers and captures of their own. */
    List<RequestTemplate> listRequests() {
        return Stream.of(
                        listResetRequests(),
                        login,
                        listOperationSteps(),
                        Stream.ofNullable(read).toList())
                .flatMap(List::stream)
                .toList();
    }

    /** Returns {@code operations}, or else the one operation that {@code write} defines. */
    public Map<String, HttpOperation> resolveOperations() {
        return write == null
                ? operations
                : Map.of(OperationSettings.DEFAULT_NAME, new HttpOperation(null, null, List.of(write), write.origin()));
    }

    @Override
    public void validateSettings() {
        InvalidSettingException.rejectIf(
                urls.isEmpty() && !isStarted(), "url", "needs a value, unless service.command starts the service");
        InvalidSettingException.rejectIf(
                !urls.isEmpty() && isStarted(),
                "url",
                "cannot be combined with service.command, because LockBench selects the port of a service that it starts. Remove one of them");
        for (String url : urls) {
            InvalidSettingException.rejectIf(
                    !hasOnlyEnvironmentPlaceholders(url), "url", "may use no variable other than ${env:NAME}");
            InvalidSettingException.rejectIf(
                    !url.matches("(?i)(https?://|\\$\\{)[^@?#\\s]+"),
                    "url",
                    "must look like http://host:8080 or https://host/prefix. Credentials go in headers");
        }
        InvalidSettingException.rejectIf(
                write == null && operations.isEmpty(),
                "write.path",
                "needs a value, unless the scenario has operations");
        InvalidSettingException.rejectIf(
                write != null && !operations.isEmpty(),
                "write",
                "cannot be combined with operations. Make it one of them, or set service.write: none");
        InvalidSettingException.rejectIf(
                reset != null && !resetSteps.isEmpty(),
                "reset",
                "is a list, so one of its keys cannot be set. Give the whole list");
        InvalidSettingException.rejectIf(
                write != null && write.outcomes() == null && outcomes.placed().isEmpty(),
                "outcomes.placed",
                "must list the responses that mean that an order was placed, such as [200, 201]");
        Template.checkHeaderNames(headers);
        InvalidSettingException.rejectIf(
                database != null && !hasOnlyEnvironmentPlaceholders(database.text()),
                "database",
                "may use no variable other than ${env:NAME}");
        InvalidSettingException.rejectIf(
                operations.size() > 1 && (stock != null || order != null),
                stock != null ? "stock" : "order",
                "treats every placed request as an order, which is ambiguous with several operations. Use service.state and service.checks instead");
        InvalidSettingException.checkRange("settle", settle, Duration.ZERO, Duration.ofMinutes(10));
    }

    private static boolean hasOnlyEnvironmentPlaceholders(String text) {
        return Template.findPlaceholders(text).stream().allMatch(Template::isEnvironmentPlaceholder);
    }

    /** Rejects settings that the requests do not transmit, because the audit would report false violations. */
    public void checkAgainst(StockSettings stockSettings, ProbeSettings probe) {
        InvalidSettingException.checkRange("stock.products", stockSettings.products(), 1, MAX_PRODUCT_COUNT);
        InvalidSettingException.rejectIf(
                stockSettings.products() > 1 && !sendsPlaceholder("product"),
                "stock.products",
                "is above 1, so service.write must use ${product}");
        InvalidSettingException.rejectIf(
                stockSettings.products() > 1 && stock != null && !stock.usesProduct(),
                "stock.products",
                "is above 1, so service.stock must use ${product} in its path, or :product in its sql");
        InvalidSettingException.rejectIf(
                stockSettings.quantity() > 1 && !sendsPlaceholder("quantity"),
                "stock.quantity",
                "is above 1, so service.write must use ${quantity}");
        InvalidSettingException.rejectIf(
                order != null && order.listIdNames().stream().noneMatch(this::sendsPlaceholder),
                "service.order.path",
                "can find an order only if service.write sends its ${order}, or the ${uuid} that the path uses");
        InvalidSettingException.rejectIf(
                read == null && probe.rate() > 0,
                "probe.rate",
                "requires service.read, which is the request that the probe sends");
    }

    /** Returns whether the requests of an operation depend on a variable, or on a column of the feed with that name. */
    public boolean usesVariable(String operationName, String variableName) {
        return (variableName.equals(LoginUsers.PARAMETER_NAME) && !login.isEmpty())
                || Stream.concat(
                                requireNonNull(resolveOperations().get(operationName)).steps().stream()
                                        .flatMap(step -> step.listPlaceholders().stream()),
                                Template.findHeaderPlaceholders(headers).stream())
                        .anyMatch(name -> name.equals(variableName) || name.startsWith(variableName + "."));
    }

    private boolean sendsPlaceholder(String placeholder) {
        return anyRequestUses(listOperationSteps(), placeholder);
    }

    /** Returns whether one of {@code requests}, or a shared header, has {@code placeholder}. */
    boolean anyRequestUses(List<RequestTemplate> requests, String placeholder) {
        return requests.stream().anyMatch(request -> request.listPlaceholders().contains(placeholder))
                || Template.findHeaderPlaceholders(headers).contains(placeholder);
    }
}
