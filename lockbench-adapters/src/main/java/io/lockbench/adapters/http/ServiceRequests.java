package io.lockbench.adapters.http;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.workload.mix.OperationMix;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.service.HttpOperation;
import io.lockbench.domain.workload.service.HttpStep;
import io.lockbench.domain.workload.service.Outcomes;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.SecretVariables;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.lockbench.domain.workload.service.StockSource;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The compiled settings of a user's service. One instance serves all trials of a variant. */
public final class ServiceRequests {
    /** The steps of a reset, a login or an operation, and the renderer of each. */
    record Sequence(List<HttpStep> steps, List<RequestRenderer> renderers) {}

    final ServiceSettings settings;
    final OperationMix mix;
    final ServiceVariables variables;
    final List<ServiceEndpoint> endpoints;
    final Sequence reset;
    final Sequence login;
    final List<Sequence> operations;
    final @Nullable RequestRenderer read;
    final @Nullable RequestRenderer stock;
    final @Nullable RequestRenderer lookup;
    final Map<String, RequestRenderer> stateByName = new LinkedHashMap<>();
    final ServiceSecrets secrets;
    private final @Nullable ServerUrl database;

    /** Compiles settings that share no secrets with another variant. */
    public ServiceRequests(
            ServiceSettings settings,
            Map<String, Parameter> parameters,
            Function<String, @Nullable String> environment) {
        this(settings, parameters, environment, new SecretFilter(), ServiceAddresses.NONE);
    }

    /**
     * Throws {@link InvalidInputException} for a variable that is not set, or a URL or file that cannot be used.
     *
     * @param knownSecrets shared by a run's variants, because a service may keep an earlier trial's secrets
     */
    public ServiceRequests(
            ServiceSettings settings,
            Map<String, Parameter> parameters,
            Function<String, @Nullable String> environment,
            SecretFilter knownSecrets,
            ServiceAddresses addresses) {
        this.settings = settings;
        this.mix = OperationMix.of(settings.resolveOperations(), parameters, HttpOperation::canWrite);
        this.variables = new ServiceVariables(settings, parameters);

        RequestCompiler compiler = new RequestCompiler(settings, variables, environment);
        Function<RequestTemplate, RequestRenderer> compileRead =
                template -> compiler.compileRequest(template, RequestTemplate.Method.GET);
        this.endpoints = (settings.isStarted() ? addresses.urls() : settings.urls())
                .stream().map(compiler::compileUrl).toList();
        this.database =
                settings.database() == null ? addresses.database() : compiler.compileDatabaseUrl(settings.database());
        this.reset = compileSequence(compiler, settings.listResetRequests(), null);
        this.login = compileSequence(compiler, settings.login(), null);
        this.operations = settings.resolveOperations().values().stream()
                .map(operation -> compileSequence(compiler, operation.steps(), settings.outcomes()))
                .toList();
        this.read = settings.read() == null ? null : compileRead.apply(settings.read());
        this.stock = Optional.ofNullable(settings.stock())
                .flatMap(StockSource::findRequest)
                .map(compileRead)
                .orElse(null);
        this.lookup = settings.order() == null
                ? null
                : compileRead.apply(settings.order().toRequest());
        settings.state()
                .forEach((name, source) ->
                        source.findRequest().ifPresent(request -> stateByName.put(name, compileRead.apply(request))));
        this.secrets = new ServiceSecrets(
                Stream.concat(compiler.getSecrets().stream(), addresses.secrets().stream())
                        .collect(Collectors.toSet()),
                SecretVariables.findNames(settings, parameters),
                variables,
                parameters,
                ServiceVariables.listCaptureNames(settings.resolveOperations().values().stream()
                        .flatMap(operation -> operation.steps().stream())
                        .toList()),
                knownSecrets);
    }

    private Sequence compileSequence(
            RequestCompiler compiler, List<RequestTemplate> templates, @Nullable Outcomes sharedOutcomes) {
        return new Sequence(
                templates.stream()
                        .map(template -> HttpStep.compileStep(template, sharedOutcomes, variables))
                        .toList(),
                templates.stream()
                        .map(template -> compiler.compileRequest(template, RequestTemplate.Method.POST))
                        .toList());
    }

    public Optional<ServerUrl> findDatabase() {
        return Optional.ofNullable(database);
    }

    public List<String> getTracedNames() {
        return variables.getTracedNames();
    }

    public Set<String> getSecretNames() {
        return secrets.getNames();
    }

    /** Masks the secrets in the settings, and those that the run has seen so far. */
    public String maskSecrets(String text) {
        return secrets.createRedactor(text, Stream.empty()).maskSecrets(text);
    }

    /** Returns a function that masks the secrets of all {@code variants}, which must share one {@link SecretFilter}. */
    public static UnaryOperator<String> createSharedRedactor(Collection<ServiceRequests> variants) {
        ServiceSecrets merged = variants.stream()
                .map(requests -> requests.secrets)
                .reduce(ServiceSecrets::withConstantsOf)
                .orElseThrow();
        return text -> merged.createRedactor(text, Stream.empty()).maskSecrets(text);
    }

    /** Creates a session that has the first value of each parameter, and no capture. */
    Session createSession() {
        Session session = new Session(variables);
        mix.parameters().keySet().forEach(name -> variables.setParameter(session.getValues(), name, 0));
        return session;
    }
}
