package io.lockbench.adapters.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.LocatedText;
import io.lockbench.domain.workload.service.ServiceCommand;
import io.lockbench.domain.workload.service.Template;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the placeholders of {@code service.command} and {@code service.env}.
 *
 * @param database the URL for the service, which may be that of a fault proxy; null if it uses no database
 * @param redis likewise
 */
public record ServiceEnvironment(
        ServiceCommand command,
        Path directory,
        @Nullable ServerUrl database,
        @Nullable ServerUrl redis) {
    /** Throws {@link InvalidInputException}, with the file and line, for a missing program or an unset environment variable. */
    public static void checkCommand(ServiceCommand command, Path directory) {
        findProgram(command, directory);
        command.env()
                .forEach((name, value) -> listInheritedNames(value)
                        .filter(variable -> readVariable(variable).isEmpty())
                        .findFirst()
                        .ifPresent(variable -> {
                            throw value.origin()
                                    .createError(
                                            "service.env.%1$s uses ${env:%2$s}, but the environment variable %2$s is not set"
                                                    .formatted(name, variable));
                        }));
    }

    /** A name with a separator is relative to {@code directory}, and any other is searched for in PATH. */
    private static Path findProgram(ServiceCommand command, Path directory) {
        LocatedText program = command.arguments().getFirst();
        boolean isPath = program.text().contains("/") || program.text().contains(File.separator);
        List<String> searchPath =
                isPath ? List.of("") : List.of(readVariable("PATH").split(File.pathSeparator));
        List<String> suffixes = Processes.IS_WINDOWS ? List.of(".exe", ".cmd", ".bat", "") : List.of("");
        for (String entry : searchPath) {
            for (String suffix : suffixes) {
                try {
                    Path candidate = directory.resolve(entry).resolve(program.text() + suffix);
                    if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                        return candidate.toAbsolutePath();
                    }
                } catch (InvalidPathException e) {
                    // A shell also skips a malformed PATH entry.
                }
            }
        }
        String advice = program.text().contains(" ")
                ? ". No shell splits the command, so write a list such as [npm, start]"
                : "";
        throw program.origin()
                .createError("service.command names the program '%s', which is not an executable file %s%s"
                        .formatted(program.text(), isPath ? "relative to " + directory : "in PATH", advice));
    }

    private static Stream<String> listInheritedNames(LocatedText value) {
        return Template.findPlaceholders(value.text()).stream()
                .filter(name -> name.startsWith(Template.ENV_PREFIX))
                .map(name -> name.substring(Template.ENV_PREFIX.length()));
    }

    private static String readVariable(String name) {
        return requireNonNullElse(System.getenv(name), "");
    }

    public ServiceLaunch createLaunch(int port) {
        UnaryOperator<String> resolver =
                name -> name.equals(ServiceCommand.PORT) ? String.valueOf(port) : resolveVariable(name);
        List<String> arguments =
                new ArrayList<>(List.of(findProgram(command, directory).toString()));
        command.arguments().stream()
                .skip(1)
                .forEach(argument -> arguments.add(Template.resolvePlaceholders(argument.text(), resolver)));
        Map<String, String> variables = new LinkedHashMap<>();
        command.env()
                .forEach((name, value) -> variables.put(name, Template.resolvePlaceholders(value.text(), resolver)));
        return new ServiceLaunch(port, arguments, variables, directory);
    }

    /** Returns the servers' passwords, the values of {@code ${env:NAME}}, and the literal text that may be a credential. */
    public Set<String> listSecrets() {
        Set<String> secrets = new HashSet<>();
        Stream.of(database, redis).filter(Objects::nonNull).forEach(url -> secrets.add(url.password()));
        command.env().forEach((name, value) -> {
            listInheritedNames(value).forEach(variable -> secrets.add(readVariable(variable)));
            if (ServiceCommand.hasSecretLiteral(name, value.text())) {
                secrets.addAll(Template.splitLiterals(value.text()));
            }
        });
        return secrets;
    }

    private String resolveVariable(String name) {
        if (name.startsWith(Template.ENV_PREFIX)) {
            return readVariable(name.substring(Template.ENV_PREFIX.length()));
        }
        ServerUrl url = requireNonNull(name.startsWith(ServiceCommand.DATABASE_PREFIX) ? database : redis);
        return switch (name.substring(name.indexOf('.') + 1)) {
            case "url" -> formatUrl(url);
            case "jdbc_url" -> formatJdbcUrl(url);
            case "host" -> url.host();
            case "port" -> String.valueOf(url.port());
            case "name" -> url.database();
            case "user" -> url.user();
            case "password" -> url.password();
            default -> throw new IllegalArgumentException("unknown variable " + name);
        };
    }

    /** Generated names and passwords need no escaping. MySQL's clients have no common TLS option, and reject or warn of an unknown one. */
    private static String formatUrl(ServerUrl url) {
        return "%s://%s:%s@%s:%s%s%s"
                .formatted(
                        url.scheme(),
                        url.user(),
                        url.password(),
                        url.host(),
                        url.port(),
                        url.database().isEmpty() ? "" : "/" + url.database(),
                        url.scheme().equals("postgresql") ? "?sslmode=disable" : "");
    }

    /** TLS is off, so that the fault proxy can see commits. */
    private static String formatJdbcUrl(ServerUrl url) {
        String options = switch (url.getEngine()) {
            case MYSQL -> "sslMode=DISABLED&allowPublicKeyRetrieval=true";
            case POSTGRESQL -> "sslmode=disable";
        };
        return "jdbc:%s://%s:%s/%s?user=%s&password=%s&%s"
                .formatted(url.scheme(), url.host(), url.port(), url.database(), url.user(), url.password(), options);
    }
}
