package io.lockbench.app.cli;

import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.app.TestServers;
import io.lockbench.domain.experiment.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The exit code, stdout and stderr of a CLI command executed in this JVM. */
record Cli(int exitCode, String out, String err) {
    static Cli runCommand(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.executeCommand(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Cli(exitCode, out.toString(), err.toString());
    }

    /** Runs {@code scenario} on the shared test servers. {@code options} is split at spaces. */
    static Cli runScenario(String scenario, Path out, String options) {
        boolean usesMySql = usesMySql(scenario, options);
        return runCommand(Stream.concat(
                        Stream.of(
                                "run",
                                scenario,
                                "--out",
                                out.toString(),
                                usesMySql ? "--mysql-url" : "--postgresql-url",
                                usesMySql ? TestServers.getMySqlUrl("") : TestServers.getPostgreSqlUrl(),
                                "--redis-url",
                                TestServers.getRedisUrl()),
                        Pattern.compile(" ").splitAsStream(options).filter(option -> !option.isEmpty()))
                .toArray(String[]::new));
    }

    /** Reads database.engine or service.database from the text, since the scenario may be invalid. The URL of an unused engine is refused. */
    private static boolean usesMySql(String scenario, String options) {
        try {
            String text = options + "\n"
                    + (Files.isRegularFile(Path.of(scenario))
                            ? Files.readString(Path.of(scenario), StandardCharsets.ISO_8859_1)
                            : "");
            Matcher engines = Pattern.compile("(?i)(?:engine|database)\\W+((?:(?:mysql|postgresql)\\W*)+)")
                    .matcher(text);
            return !engines.find() || engines.group(1).toLowerCase(Locale.ROOT).contains("mysql");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Result readResult(Path runDirectory) {
        return new RunDirectory(runDirectory).readResult();
    }
}
