package io.lockbench.domain.workload.service;

import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.mix.Parameter;
import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which of a service's variables and headers hold credentials. */
public final class SecretVariables {
    private static final Pattern PUBLIC_HEADER = Pattern.compile("(?i)accept|content-type|user-agent|host");
    private static final Pattern IDEMPOTENCY_HEADER = Pattern.compile("(?i).*idempoten.*");

    private static final Pattern KEY_NAME = Pattern.compile("(?i)key$");
    private static final Pattern ID_NAME = Pattern.compile("(?i)(.*[._])?id");

    private SecretVariables() {}

    public static boolean isPublicHeader(String name) {
        return PUBLIC_HEADER.matcher(name).matches();
    }

    public static boolean isIdempotencyHeader(String name) {
        return IDEMPOTENCY_HEADER.matcher(name).matches();
    }

    /** Returns the parameter variables and captures whose values must not appear in any output. */
    public static Set<String> findNames(ServiceSettings service, Map<String, Parameter> parameters) {
        Set<String> credentialNames = new HashSet<>(ServiceVariables.listCaptureNames(service.login()));
        service.login().forEach(step -> credentialNames.addAll(step.listPlaceholders()));
        Stream.concat(
                        Stream.of(service.headers()),
                        service.listRequests().stream().map(RequestTemplate::headers))
                .flatMap(headers -> headers.entrySet().stream())
                .filter(header -> !isPublicHeader(header.getKey()) && !isIdempotencyHeader(header.getKey()))
                .forEach(header -> credentialNames.addAll(
                        Template.findPlaceholders(header.getValue().text())));

        Stream<String> captureNames = ServiceVariables.listCaptureNames(service.listRequests()).stream();
        Stream<String> keyNames = ServiceVariables.listCaptureNames(service.listRequests()).stream()
                .filter(KEY_NAME.asPredicate());
        return Stream.concat(
                        keyNames,
                        Stream.concat(
                                        captureNames,
                                        parameters.entrySet().stream().flatMap(SecretVariables::listCandidates))
                                .filter(Secret.NAME_PATTERN.asPredicate().or(credentialNames::contains)))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Omits a range and a feed's numeric ids, which identify a user in a counterexample. */
    private static Stream<String> listCandidates(Map.Entry<String, Parameter> parameter) {
        Feed feed = parameter.getValue().csv();
        if (feed == null) {
            return parameter.getValue().values().isEmpty() ? Stream.empty() : Stream.of(parameter.getKey());
        }
        return feed.columns().entrySet().stream()
                .filter(column -> !(ID_NAME.matcher(column.getKey()).matches()
                        && ValueColumn.isNumber(column.getValue().getValue(0).toString())))
                .map(column -> parameter.getKey() + "." + column.getKey());
    }
}
