package io.lockbench.domain.workload.service;

import io.lockbench.domain.workload.mix.Parameter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds, before the load, a parameter value that no escaping can put in a header or a path. */
record ParameterValueCheck(ServiceSettings service, Map<String, Parameter> parameters, ServiceVariables variables) {
    void checkValues() {
        List<RequestTemplate> requests = service.listRequests();
        List<String> headerNames = Stream.concat(
                        Stream.of(service.headers()), requests.stream().map(RequestTemplate::headers))
                .flatMap(headers -> Template.findHeaderPlaceholders(headers).stream())
                .toList();
        List<String> segmentNames = requests.stream()
                .flatMap(request -> Stream.of(request.path().split("\\?", 2)[0].split("/", -1)))
                .filter(segment ->
                        String.join("", Template.splitLiterals(segment)).isEmpty())
                .flatMap(segment -> Template.findPlaceholders(segment).stream())
                .toList();
        parameters.forEach((name, parameter) -> {
            checkParameter(
                    name,
                    parameter,
                    headerNames,
                    Template::hasControlCharacter,
                    "has a line break or another control character, which a header cannot contain");
            checkParameter(
                    name,
                    parameter,
                    segmentNames,
                    text -> text.equals(".") || text.equals(".."),
                    "is . or .., which would change the path");
        });
    }

    private void checkParameter(
            String parameterName,
            Parameter parameter,
            List<String> usedNames,
            Predicate<String> isInvalid,
            String problem) {
        List<String> names = variables.listVariableNames(parameterName);
        if (!parameter.range().isEmpty() || Collections.disjoint(names, usedNames)) {
            return;
        }
        for (long valueIndex = 0; valueIndex < parameter.getValueCount(); valueIndex++) {
            List<Object> values = variables.getSampler().getValues(parameterName, valueIndex);
            for (int column = 0; column < names.size(); column++) {
                if (isInvalid.test(values.get(column).toString()) && usedNames.contains(names.get(column))) {
                    throw parameter
                            .origin()
                            .createError("value %s of %s %s".formatted(valueIndex + 1, names.get(column), problem));
                }
            }
        }
    }
}
