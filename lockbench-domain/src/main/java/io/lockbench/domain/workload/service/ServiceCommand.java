package io.lockbench.domain.workload.service;

import io.lockbench.domain.LocatedText;
import io.lockbench.domain.Names;
import io.lockbench.domain.Secret;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command line and the environment of a service that LockBench starts, with their variables unresolved. */
public record ServiceCommand(List<LocatedText> arguments, Map<String, LocatedText> env) {
    public static final String PORT = "port";
    public static final String DATABASE_PREFIX = "database.";
    public static final String REDIS_PREFIX = "redis.";

    /** Finds a word in the name of an environment variable that may hold a credential. */
    public static final Pattern SECRET_NAME =
            Pattern.compile("(?i)token|secret|(?<!by)pass|pwd|credential|key|auth|dsn|salt");

    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/@:]*:[^@]+@");

    /**
     * Finds {@code name=value} or {@code name: value} with a secret name and a literal value that is not a boolean. Either may
     * be in quotes, also escaped ones. NUL stands for a variable.
     */
    private static final Pattern SECRET_ENTRY = Pattern.compile("(?:" + SECRET_NAME.pattern() + ")"
            + "[\\w.\\[\\]-]*+[\\\\\"']*+\\s*+(?::\\s*+|=>?+[ \\t]*+)"
            + "(?![\\\\\"']*+(?i:true|false)(?:[\\\\\"'\\s&;,}]|$))"
            + "(?:(\\\\*+[\"'])\\x00*+(?!\\1)|(?!\\\\*+[\"'])\\x00*+[^&;\\s])");

    private static final List<String> ENV_VARIABLES = List.of(
            PORT,
            "database.url",
            "database.jdbc_url",
            "database.host",
            "database.port",
            "database.name",
            "database.user",
            "database.password",
            "redis.url",
            "redis.host",
            "redis.port",
            "redis.password");

    public boolean usesDatabase() {
        return listPlaceholders().anyMatch(name -> name.startsWith(DATABASE_PREFIX));
    }

    public boolean usesRedis() {
        return listPlaceholders().anyMatch(name -> name.startsWith(REDIS_PREFIX));
    }

    private Stream<String> listPlaceholders() {
        return Stream.concat(arguments.stream(), env.values().stream())
                .flatMap(value -> Template.findPlaceholders(value.text()).stream());
    }

    /** Returns whether the text around the variables of {@code value} may be a credential. */
    public static boolean hasSecretLiteral(String name, String value) {
        List<String> segments = Template.splitLiterals(value);
        String literal = String.join("", segments);
        return URL_PASSWORD.matcher(literal).find()
                || SECRET_ENTRY.matcher(String.join("\0", segments)).find()
                || (SECRET_NAME.matcher(name).find() && !literal.matches("(?i)true|false|"));
    }

    /** Returns {@code env} for storage. */
    Map<String, LocatedText> maskEnv() {
        Map<String, LocatedText> masked = new LinkedHashMap<>(env);
        masked.replaceAll((name, value) -> hasSecretLiteral(name, value.text()) ? LocatedText.of(Secret.MASK) : value);
        return masked;
    }

    /** Throws {@link InvalidInputException}, with the file and line, for an invalid name or variable. */
    public void validateVariables() {
        arguments.forEach(ServiceCommand::validateArgument);
        env.forEach(ServiceCommand::validateEntry);
        if (listPlaceholders().noneMatch(PORT::equals)) {
            throw arguments
                    .getFirst()
                    .origin()
                    .createError(
                            "neither service.command nor service.env uses ${port}, so the service cannot know which port to listen on. Add it, as in env: {PORT: '${port}'}");
        }
    }

    private static void validateArgument(LocatedText argument) {
        for (String name : Template.findPlaceholders(argument.text())) {
            if (!name.equals(PORT)) {
                throw argument.origin()
                        .createError(
                                "service.command cannot use ${%s}. It may use only ${port}, because other users can read a command line. Pass other values in service.env"
                                        .formatted(name));
            }
        }
    }

    private static void validateEntry(String variableName, LocatedText value) {
        if (!variableName.matches("[\\w.:-]+")) {
            // The rest of the name may be a value, as in NAME=VALUE.
            throw value.origin()
                    .createError(
                            "service.env has an invalid character in the name that starts with '%s'. Write NAME: VALUE"
                                    .formatted(variableName.replaceFirst("(?s)[^\\w.:-].*", "")));
        }
        for (String name : Template.findPlaceholders(value.text())) {
            if (!ENV_VARIABLES.contains(name) && !Template.isEnvironmentPlaceholder(name)) {
                List<String> choices = Stream.concat(ENV_VARIABLES.stream(), Stream.of(Template.ENV_PREFIX + "NAME"))
                        .toList();
                throw value.origin()
                        .createError("service.env.%s cannot use ${%s}, which is not defined. %s"
                                .formatted(variableName, name, Names.formatSuggestion(name, choices)));
            }
        }
    }
}
