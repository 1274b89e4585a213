package io.lockbench.app.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code explore} in this JVM, on shared servers that do not flush their commits. */
final class Explorations {
    private static final Servers SERVERS = new Servers(ServerChoice.DEFAULT.withoutDurability());

    private Explorations() {}

    static String getUrl(DatabaseEngine engine) {
        ServerUrl url = SERVERS.getDatabase(engine).url();
        return "%s://%s:%s@%s/%s?%s"
                .formatted(
                        engine.getKey(),
                        url.user(),
                        url.password(),
                        url,
                        url.database(),
                        engine == DatabaseEngine.MYSQL ? "allowPublicKeyRetrieval=true" : "sslmode=disable");
    }

    /** {@code scenario} is a name or a path. */
    static Cli runExplore(DatabaseEngine engine, String scenario, Path outputDirectory, String... options) {
        return Cli.runCommand(Stream.concat(
                        Stream.of(
                                "explore",
                                scenario,
                                "--out",
                                outputDirectory.toString(),
                                "--set",
                                "database.engine=" + engine.getKey(),
                                "--" + engine.getKey() + "-url",
                                getUrl(engine)),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    /** Returns the result of each variant of {@code yaml}, by name. */
    static Map<String, Exploration> exploreYaml(DatabaseEngine engine, String yaml, Path directory, String... options)
            throws IOException {
        Path outputDirectory = Files.createTempDirectory(directory, "run");
        Cli cli = runExplore(
                engine, Files.writeString(directory.resolve("test.yaml"), yaml).toString(), outputDirectory, options);
        assertThat(cli.out()).as(cli.err()).contains("Results: ").doesNotContain("The exploration failed");
        return readExplorations(outputDirectory);
    }

    static Map<String, Exploration> readExplorations(Path outputDirectory) {
        return Cli.readResult(outputDirectory).listExplorations().stream()
                .collect(toMap(
                        Exploration::variantName, exploration -> exploration, (_, later) -> later, LinkedHashMap::new));
    }
}
