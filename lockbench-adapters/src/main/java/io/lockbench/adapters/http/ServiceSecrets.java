package io.lockbench.adapters.http;

import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.vertx.core.http.HttpHeaders;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the secrets of a service: those in its settings, and those that any session of the run has held. */
final class ServiceSecrets {
    /** Bounds the time to index a feed. A request's own values are always masked. */
    private static final int MAX_LISTED_ROW_COUNT = 20_000;

    private final Set<String> constants;
    private final Set<String> names;
    private final int[] variableIndexes;
    private final int[] captureIndexes;
    private final SecretFilter knownSecrets;
    private final Redactor redactor;

    /** {@code names} are the variables whose values are secret. */
    ServiceSecrets(
            Set<String> constants,
            Set<String> names,
            ServiceVariables variables,
            Map<String, Parameter> parameters,
            List<String> operationCaptureNames,
            SecretFilter knownSecrets) {
        this.constants = Set.copyOf(constants);
        this.names = names;
        this.variableIndexes = names.stream().mapToInt(variables::getIndex).toArray();
        this.captureIndexes = operationCaptureNames.stream()
                .filter(names::contains)
                .mapToInt(variables::getIndex)
                .toArray();
        this.knownSecrets = knownSecrets;
        this.redactor = new Redactor(constants);
        parameters.forEach((name, parameter) -> {
            if (!Collections.disjoint(names, variables.listVariableNames(name))) {
                Session session = new Session(variables);
                for (long index = 0; index < Math.min(parameter.getValueCount(), MAX_LISTED_ROW_COUNT); index++) {
                    variables.setParameter(session.getValues(), name, index);
                    recordSession(session);
                }
            }
        });
    }

    private ServiceSecrets(ServiceSecrets original, Set<String> constants) {
        this.constants = constants;
        this.names = original.names;
        this.variableIndexes = original.variableIndexes;
        this.captureIndexes = original.captureIndexes;
        this.knownSecrets = original.knownSecrets;
        this.redactor = new Redactor(constants);
    }

    /** Returns a copy that also masks the secrets in the settings of {@code other}. */
    ServiceSecrets withConstantsOf(ServiceSecrets other) {
        return new ServiceSecrets(
                this,
                Stream.concat(constants.stream(), other.constants.stream()).collect(Collectors.toSet()));
    }

    Set<String> getNames() {
        return names;
    }

    /** Returns the redactor for the secrets in the settings. */
    Redactor getRedactor() {
        return redactor;
    }

    void recordSession(Session session) {
        listSecrets(session).forEach(knownSecrets::addSecret);
    }

    /** Records the cookies that an operation's step has received, and the secret captures of its {@code session}. */
    void recordStep(Session session, ParsedResponse response) {
        for (int index : captureIndexes) {
            Object value = session.getValues()[index];
            if (value != null) {
                knownSecrets.addSecret(value.toString());
            }
        }
        if (response.getRawResponse().headers().contains(HttpHeaders.SET_COOKIE)) {
            response.getHeaders("Set-Cookie").forEach(header -> knownSecrets.addSecret(CookieJar.parseValue(header)));
        }
    }

    Stream<String> listSecrets(Session session) {
        Stream<String> variableValues = IntStream.of(variableIndexes)
                .mapToObj(index -> session.getValues()[index])
                .filter(Objects::nonNull)
                .map(String::valueOf);
        return Stream.of(variableValues, session.getCookies().getValues().stream(), session.getCredentials().stream())
                .flatMap(values -> values);
    }

    /** Returns a redactor for the secrets in the settings, {@code ownSecrets}, and each recorded one that {@code text} contains. */
    Redactor createRedactor(String text, Stream<String> ownSecrets) {
        List<String> others = Stream.concat(ownSecrets, knownSecrets.findSecrets(text).stream())
                .toList();
        return others.isEmpty()
                ? redactor
                : new Redactor(
                        Stream.concat(constants.stream(), others.stream()).toList());
    }
}
