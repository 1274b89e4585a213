package io.lockbench.app.cli;

import com.sun.net.httpserver.HttpServer;
import io.lockbench.adapters.process.PrivateDirectory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The training run from which the launcher creates the JVM's ahead-of-time cache. It needs no database. */
final class StartupTraining {
    /** The code that only a database would run. Its classes are loaded, so that the cache has them parsed and verified. */
    private static final List<String> LOADED_PATHS = List.of(
            "io/lockbench/**",
            "org/postgresql/**",
            "com/zaxxer/hikari/**",
            "io/github/resilience4j/retry/**",
            "org/springframework/jdbc/core",
            "org/springframework/core/convert/**",
            "com/mysql/cj",
            "com/mysql/cj/protocol",
            "com/mysql/cj/protocol/a/**",
            "com/mysql/cj/{name:conf|jdbc|result|util}/**");

    private StartupTraining() {}

    static void main() throws IOException {
        runCommand("--help");
        runCommand("list");
        runCommand("run", "--set", "pool.sise=5");
        // Resolves a scenario with SQL, and is refused before it needs a server.
        runCommand("explore", "coupon", "--junit", ".");
        runServiceScenario();
        for (String directory : LOADED_PATHS) {
            loadClasses(directory);
        }
        System.exit(0);
    }

    private static void runCommand(String... arguments) {
        PrintWriter discarded = new PrintWriter(Writer.nullWriter());
        Main.executeCommand(discarded, discarded, arguments);
    }

    private static void runServiceScenario() throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", exchange -> {
                    exchange.sendResponseHeaders(200, -1);
                    exchange.close();
                });
        server.start();
        try (PrivateDirectory directory = PrivateDirectory.createTemporary("lockbench-training")) {
            Path scenario = Files.writeString(directory.getPath().resolve("training.yaml"), """
            service:
              url: http://127.0.0.1:%s
              write: {path: /orders, body: '{"id": ${order}}'}
              read: {path: /products}
              outcomes: {placed: [200]}
            storm: {orders: 20, writers: 2}
            repeats: 1
            """.formatted(
                            server.getAddress().getPort()));
            runCommand(
                    "run",
                    scenario.toString(),
                    "--out",
                    directory.getPath().resolve("run").toString());
        } finally {
            server.stop(0);
        }
    }

    private static void loadClasses(String directory) throws IOException {
        for (Resource resource :
                new PathMatchingResourcePatternResolver().getResources("classpath*:" + directory + "/*.class")) {
            String path = StringUtils.substringBetween(resource.getURL().toString(), "!/", ".class");
            try {
                Class.forName(path.replace('/', '.'), /* initialize= */ false, StartupTraining.class.getClassLoader());
            } catch (ClassNotFoundException | NoClassDefFoundError _) {
                // It extends a class of an optional dependency.
            }
        }
    }
}
