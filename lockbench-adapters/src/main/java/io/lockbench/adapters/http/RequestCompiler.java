package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Secret;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.SecretVariables;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.ServiceVariables;
import io.lockbench.domain.workload.service.Template;
import io.vertx.core.http.HttpMethod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Compiles a service's request templates, and collects the secrets in their headers and environment variables. */
final class RequestCompiler {
    private static final String CONTENT_TYPE = "Content-Type";

    private final ServiceSettings settings;
    private final Function<String, @Nullable String> environment;
    private final TextTemplate.Compiler textCompiler;
    private final Set<String> secrets = new HashSet<>();

    RequestCompiler(
            ServiceSettings settings, ServiceVariables variables, Function<String, @Nullable String> environment) {
        this.settings = settings;
        this.environment = environment;
        this.textCompiler = new TextTemplate.Compiler(variables, this::readSecret);
    }

    Set<String> getSecrets() {
        return secrets;
    }

    private String readSecret(String placeholder) {
        String value = readVariable(placeholder);
        secrets.add(value);
        return value;
    }

    private String readVariable(String placeholder) {
        String variable = placeholder.substring(Template.ENV_PREFIX.length());
        String value = requireNonNullElse(environment.apply(variable), "").strip();
        if (value.isEmpty()) {
            throw new InvalidInputException("the scenario uses ${%s}, but the environment variable %s is not set"
                    .formatted(placeholder, variable));
        }
        return value;
    }

    ServiceEndpoint compileUrl(String url) {
        return ServiceEndpoint.parseUrl(
                textCompiler.compileTemplate(url, ValueEncoding.NONE).renderSample(), settings.trust());
    }

    /** Only the password becomes a secret, because the database's name may also be a word in a check's rows. */
    ServerUrl compileDatabaseUrl(Secret template) {
        String text = new TextTemplate.Compiler(textCompiler.variables(), this::readVariable)
                .compileTemplate(template.text(), ValueEncoding.NONE)
                .renderSample();
        DatabaseEngine engine = ServerUrl.findEngine(text)
                .orElseThrow(
                        () -> new InvalidInputException(
                                "service.database must be a URL whose scheme is mysql or postgresql, such as postgresql://USER:PASSWORD@host:5432/database"));
        try {
            ServerUrl url = switch (engine) {
                case MYSQL -> ServerUrl.parseMySqlUrl(text);
                case POSTGRESQL -> ServerUrl.parsePostgreSqlUrl(text);
            };
            secrets.add(url.password());
            return url;
        } catch (InvalidInputException e) {
            throw new InvalidInputException("service.database: " + e.getMessage());
        }
    }

    /** {@code defaultMethod} applies to a request with neither a method nor content. */
    RequestRenderer compileRequest(RequestTemplate template, RequestTemplate.Method defaultMethod) {
        boolean hasContent = template.body() != null || !template.form().isEmpty();
        RequestTemplate.Method method =
                requireNonNullElse(template.method(), hasContent ? RequestTemplate.Method.POST : defaultMethod);
        Map<String, TextTemplate> headers = compileHeaders(template);
        return new RequestRenderer(
                HttpMethod.valueOf(method.name()),
                textCompiler.compileTemplate(template.path(), ValueEncoding.URL, ValueEncoding::encodeUnsafeCharacters),
                // Some servers reject a POST without a Content-Length header.
                hasContent || method != RequestTemplate.Method.GET
                        ? compileBody(template, headers.get(CONTENT_TYPE))
                        : null,
                headers);
    }

    private TextTemplate compileBody(RequestTemplate template, @Nullable TextTemplate contentType) {
        if (!template.form().isEmpty()) {
            return textCompiler.compileTemplate(
                    template.form().entrySet().stream()
                            .map(field -> ValueEncoding.encodeUrl(field.getKey()) + "="
                                    + encodeLiterals(field.getValue().text()))
                            .collect(joining("&")),
                    ValueEncoding.URL);
        }
        return textCompiler.compileTemplate(
                requireNonNullElse(template.body(), ""),
                selectEncoding(contentType == null ? "" : contentType.renderSample()));
    }

    private static ValueEncoding selectEncoding(String contentType) {
        if (Strings.CI.contains(contentType, "json")) {
            return ValueEncoding.JSON_VALUE;
        }
        return Strings.CI.contains(contentType, "urlencoded") ? ValueEncoding.URL : ValueEncoding.NONE;
    }

    private static String encodeLiterals(String template) {
        List<String> literals = Template.splitLiterals(template);
        List<String> names = Template.findPlaceholders(template);
        return IntStream.range(0, literals.size())
                .mapToObj(index -> (index == 0 ? "" : "${" + names.get(index - 1) + "}")
                        + ValueEncoding.encodeUrl(literals.get(index)))
                .collect(joining());
    }

    /** Later entries replace earlier ones: the defaults, the shared headers, a form's type, and the step's headers. */
    private Map<String, TextTemplate> compileHeaders(RequestTemplate template) {
        Map<String, Secret> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.put("User-Agent", new Secret("LockBench"));
        texts.put("Accept", new Secret("*/*"));
        if (template.body() != null) {
            texts.put(CONTENT_TYPE, new Secret("application/json"));
        }
        texts.putAll(settings.headers());
        if (!template.form().isEmpty()) {
            texts.put(CONTENT_TYPE, new Secret("application/x-www-form-urlencoded"));
        }
        texts.putAll(template.headers());
        // HttpConnection frames the body.
        texts.remove("Content-Length");
        texts.remove("Transfer-Encoding");

        Map<String, TextTemplate> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.forEach((name, text) -> headers.put(name, compileHeader(name, text, template)));
        return headers;
    }

    private TextTemplate compileHeader(String name, Secret text, RequestTemplate request) {
        TextTemplate header = textCompiler.compileTemplate(text.text(), ValueEncoding.HEADER);
        String sample = header.renderSample();
        if (!sample.matches("[\\t -~]*")) {
            String problem = name + " contains a line break or a character that is invalid in an HTTP header";
            throw request.headers().containsKey(name)
                    ? request.origin().createError("the header " + problem)
                    : new InvalidInputException("service.headers: " + problem);
        }
        if (!SecretVariables.isPublicHeader(name)) {
            secrets.add(sample);
        }
        return header;
    }
}
