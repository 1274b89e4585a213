package io.lockbench.adapters.starter;

import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A commented scenario that runs without edits.
 *
 * @param descriptionsByVariable what to set each environment variable of {@code yaml} to
 * @param notes sentences about differences from the curl command
 */
public record Starter(String yaml, Map<String, String> descriptionsByVariable, List<String> notes) {
    /** Headers that the HTTP client sets itself, or that only describe a browser. */
    private static final Pattern OMITTED_HEADER = Pattern.compile(
            "(?i)content-length|accept-encoding|connection|keep-alive|transfer-encoding|te|expect|priority|dnt|upgrade-insecure-requests|sec-(?:ch|fetch|gpc).*");

    public static Starter createForSql() {
        return new Starter(Resources.readText(Starter.class, "sql.yaml"), Map.of(), List.of());
    }

    /** Converts the text of a curl command, as a shell would read it. */
    public static Starter parseCurlCommand(String command) {
        return parseCurlArguments(ShellWords.splitCommand(command));
    }

    /** Converts a curl command that a shell has already split into {@code words}. */
    public static Starter parseCurlArguments(List<String> words) {
        CurlRequest request = CurlParser.parseCommand(words);
        Credentials credentials = new Credentials();
        Map<String, String> headers = convertHeaders(request, credentials);
        String path = credentials.convertPath(request.path())
                + (request.query().isEmpty() ? "" : "?" + credentials.convertFields(request.query(), "query"));
        String body = request.body() == null
                ? ""
                : credentials.convertBody(request.body(), request.headers().getOrDefault("Content-Type", ""));

        StringBuilder settings = new StringBuilder("  url: " + formatScalar(request.origin()) + "\n");
        if (!headers.isEmpty()) {
            settings.append(headers.entrySet().stream()
                    .map(header -> "    %s: %s\n".formatted(header.getKey(), formatScalar(header.getValue())))
                    .collect(joining("", "  headers:\n", "")));
        }
        settings.append("  write:\n    method: " + request.method() + "\n    path: " + formatScalar(path));
        if (!body.isEmpty()) {
            settings.append("\n    body: ").append(formatScalar(body));
        }

        Map<String, String> descriptions = new LinkedHashMap<>(credentials.getDescriptions());
        Stream.concat(Stream.of(request.origin(), path, body), headers.values().stream())
                .flatMap(text -> VariableReferences.findNames(text).stream())
                .forEach(name -> descriptions.putIfAbsent(name, "the value that it has for the curl command"));
        return new Starter(
                Resources.readText(Starter.class, "service.yaml").replace("  REQUEST", settings),
                descriptions,
                request.notes());
    }

    private static Map<String, String> convertHeaders(CurlRequest request, Credentials credentials) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.headers().forEach((name, value) -> {
            if (!OMITTED_HEADER.matcher(name).matches()) {
                headers.put(name, credentials.convertHeader(name, value));
            }
        });
        if (request.basicAuthentication()) {
            headers.computeIfAbsent("Authorization", _ -> credentials.createBasicAuthorization());
        }
        return headers;
    }

    /** Single quotes keep JSON readable, but only double quotes can escape a line break. */
    private static String formatScalar(String text) {
        String template = VariableReferences.toTemplate(text);
        return template.chars().anyMatch(Character::isISOControl)
                ? Json.MAPPER.writeValueAsString(template)
                : "'" + template.replace("'", "''") + "'";
    }
}
