package io.lockbench.domain.workload.service;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.Origin;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.order.HistoryColumnNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks each request of a service against the variables that exist when it is sent. Errors name the file and line. */
public final class ServiceValidator {
    private final ServiceSettings service;
    private final Map<String, Parameter> parameters;
    private final ServiceVariables variables;

    public ServiceValidator(ServiceSettings service, Map<String, Parameter> parameters) {
        this.service = service;
        this.parameters = parameters;
        this.variables = new ServiceVariables(service, parameters);
    }

    /** Throws {@link InvalidInputException} for the first problem. */
    public void validateService(OperationMix mix, StormSettings storm) {
        checkColumnNames();
        checkSharedHeaders();
        service.listResetSteps().forEach(step -> requireDatabase(step.sql(), step.origin()));
        service.state().values().forEach(source -> requireDatabase(source.sql(), source.origin()));
        if (!service.login().isEmpty()) {
            LoginUsers.checkUserCount(mix, storm);
        }

        Set<String> names = new LinkedHashSet<>(List.of(ServiceVariables.UUID_NAME));
        checkSteps("service.reset", service.listResetRequests(), names);
        names.addAll(variables.listVariableNames(LoginUsers.PARAMETER_NAME));
        checkSteps("service.login", service.login(), names);
        service.login().forEach(step -> rejectKey(step, "poll", step.poll() != null, "service.login"));
        checkReads(names);

        names.addAll(Template.ORDER_PLACEHOLDERS);
        names.addAll(variables.getSampler().getVariableNames());
        if (service.order() != null) {
            checkRequest("service.order", service.order().toRequest(), names);
        }
        service.resolveOperations().forEach((name, operation) -> {
            checkSteps(
                    service.write() != null ? "service.write" : "operation " + name,
                    operation.steps(),
                    new LinkedHashSet<>(names));
            checkOutcomes(operation.steps());
        });
        new ParameterValueCheck(service, parameters, variables).checkValues();
    }

    private void checkColumnNames() {
        HistoryColumnNames columnNames = new HistoryColumnNames();
        variables.getSampler().getVariableNames().forEach(columnNames::addVariable);
        for (RequestTemplate request : service.listRequests()) {
            for (String name : request.capture().keySet()) {
                OperationMix.checkVariableName("capture", name, request.origin());
                String otherName = columnNames.addVariable(name).orElse(name);
                if (!otherName.equals(name) || parameters.containsKey(name)) {
                    throw request.origin()
                            .createError("the capture %s clashes with the parameter or capture %s. Rename it"
                                    .formatted(name, otherName));
                }
            }
        }
        service.state().forEach((name, source) -> {
            if (!name.matches("[A-Za-z_]\\w*")) {
                throw source.origin()
                        .createError(
                                "a state's name must start with a letter and have only letters, digits and _, but is '%s'"
                                        .formatted(name));
            }
        });
    }

    private void checkSharedHeaders() {
        checkNames(
                "service.headers",
                Template.findHeaderPlaceholders(service.headers()),
                variables.getNames(),
                service.origin());
    }

    private void requireDatabase(@Nullable String sql, Origin origin) {
        if (sql != null && !service.hasDatabase()) {
            throw origin.createError(
                    service.isStarted()
                            ? "sql needs a database, but service.env uses no ${database.*} variable"
                            : "sql needs service.database, such as ${env:DB_URL} with a mysql:// URL");
        }
    }

    private void checkReads(Set<String> sessionNames) {
        Set<String> names = new LinkedHashSet<>(sessionNames);
        names.remove(ServiceVariables.UUID_NAME);
        RequestTemplate read = service.read();
        if (read != null) {
            checkRequest("service.read", read, sessionNames);
            rejectKey(read, "capture", !read.capture().isEmpty(), "service.read");
            rejectKey(read, "poll", read.poll() != null, "service.read");
            rejectKey(read, "outcomes", read.outcomes() != null, "service.read");
        }
        service.state()
                .forEach((name, source) -> source.findRequest()
                        .ifPresent(request -> checkRequest("service.state." + name, request, names)));
        Set<String> stockNames = new LinkedHashSet<>(names);
        stockNames.add("product");
        Optional.ofNullable(service.stock())
                .flatMap(StockSource::findRequest)
                .ifPresent(request -> checkRequest("service.stock", request, stockNames));
    }

    private static void rejectKey(RequestTemplate request, String key, boolean isSet, String subject) {
        if (isSet) {
            throw request.origin().createError("%s does not apply to %s".formatted(key, subject));
        }
    }

    /** Adds the captures of {@code steps} to {@code names}. */
    private void checkSteps(String subject, List<RequestTemplate> steps, Set<String> names) {
        for (RequestTemplate step : steps) {
            checkRequest(subject, step, names);
            names.addAll(step.capture().keySet());
        }
    }

    private void checkRequest(String subject, RequestTemplate request, Set<String> names) {
        List<String> placeholders = new ArrayList<>(request.listPlaceholders());
        // Every request has an id of its own, for an idempotency key.
        Template.findHeaderPlaceholders(request.headers()).stream()
                .filter(Template.ORDER_PLACEHOLDERS::contains)
                .forEach(placeholders::remove);
        checkNames(subject, placeholders, names, request.origin());
    }

    private void checkNames(String subject, List<String> placeholders, Collection<String> names, Origin origin) {
        for (String name : placeholders) {
            if (!names.contains(name) && !Template.isEnvironmentPlaceholder(name)) {
                throw origin.createError("%s cannot use ${%s}%s".formatted(subject, name, explainName(name, names)));
            }
        }
    }

    private String explainName(String name, Collection<String> names) {
        if (ServiceVariables.listCaptureNames(service.listRequests()).contains(name)) {
            return ", because no earlier step captures it";
        }
        List<String> choices = Stream.concat(
                        Feed.maskColumnNames(names).stream(), Stream.of(Template.ENV_PREFIX + "NAME"))
                .toList();
        return variables.getNames().contains(name)
                ? ", which differs between orders. It may use " + Formats.formatList(choices)
                : ", which is not defined. "
                        + Feed.explainMissingColumn(name, variables.getNames())
                                .orElseGet(() -> Names.formatSuggestion(name, choices));
    }

    private void checkOutcomes(List<RequestTemplate> steps) {
        for (int index = 0; index < steps.size(); index++) {
            RequestTemplate step = steps.get(index);
            checkPollOutcomes(step);
            if ((index == steps.size() - 1 || step.poll() != null)
                    && !new ResponseClassifier(step.outcomes(), service.outcomes()).listsReason(Reason.PLACED)) {
                throw step.origin()
                        .createError(
                                "%s needs the responses that mean success, such as [200, 201], in its outcomes.placed or in service.outcomes.placed"
                                        .formatted(step.poll() != null ? "a step with poll" : "the last step"));
            }
        }
    }

    /** A pending response usually has status 200 too, so a shared status would end the poll before the decision. */
    private void checkPollOutcomes(RequestTemplate step) {
        Outcomes own = step.outcomes();
        Outcomes shared = service.outcomes();
        if (step.poll() != null
                && own != null
                && own.placed().isEmpty()
                && shared.json() == null
                && shared.placed().contains(ResponseMatcher.of("200"))
                && Stream.of(own.soldOut(), own.rejected(), own.failed()).anyMatch(own::readsContent)) {
            throw step.origin()
                    .createError(
                            "this poll finds a refusal by its content, but service.outcomes.placed would end it at any 200, even a pending one. Give the step its own outcomes.placed");
        }
    }
}
