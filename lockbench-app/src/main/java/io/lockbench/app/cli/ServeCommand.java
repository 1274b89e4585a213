package io.lockbench.app.cli;

import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.bootstrap.FatalErrors;
import io.lockbench.app.web.ServeApp;
import io.lockbench.app.web.ServeSettings;
import io.lockbench.domain.Durations;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.workload.Deployment;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve the HTTP API: shops, runs and metrics.", sortOptions = false)
final class ServeCommand extends Subcommand {
    private static final String TOKEN_VARIABLE = "LOCKBENCH_TOKEN";
    private static final int MIN_TOKEN_LENGTH = 16;

    @Option(names = "--port", paramLabel = "PORT", description = "0 selects a free port. Default: 8080.")
    private int port = 8080;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "A non-loopback address requires a token in " + TOKEN_VARIABLE + ". Default: 127.0.0.1.")
    private String host = "127.0.0.1";

    @Option(
            names = "--threads",
            paramLabel = "virtual|platform",
            description = "The type of the request threads. Default: virtual.")
    private Deployment.Threads threads = Deployment.Threads.VIRTUAL;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "The parent of the run directories. Default: results.")
    private Path resultsDirectory = Path.of("results");

    @Option(
            names = "--shop-idle",
            paramLabel = "TIME",
            description = "The idle timeout after which a shop is removed. Default: 30m.")
    private String shopIdleTimeout = "30m";

    @Option(names = "--with-parent", description = "Exit when the parent process exits.")
    private boolean exitWithParent;

    @Mixin
    private ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() {
        InvalidSettingException.checkRange("--port", port, 0, 65_535);
        InetAddress address = resolveAddress();
        ServeSettings settings =
                new ServeSettings(address, port, readToken(address), threads, resultsDirectory, parseIdleTimeout());
        ServerChoice choice = serverOptions.toServerChoice();
        CompletableFuture<?> parentExit = ProcessHandle.current()
                .parent()
                .filter(_ -> exitWithParent)
                .map(ProcessHandle::onExit)
                .orElseGet(CompletableFuture::new);
        getErr().println("Starting the servers.");
        try (ShutdownSignal shutdownSignal = new ShutdownSignal();
                Servers servers = new Servers(choice);
                ServeApp.RunningApp app = ServeApp.startApp(settings, servers)) {
            getOut().println("LockBench is listening on " + app.url());
            if (CompletableFuture.anyOf(shutdownSignal.getShutdownFuture(), parentExit, FatalErrors.getFirstError())
                            .join()
                    instanceof Error error) {
                throw error;
            }
        }
        return ExitCodes.OK;
    }

    private InetAddress resolveAddress() {
        try {
            return InetAddress.getAllByName(host)[0];
        } catch (UnknownHostException e) {
            throw new InvalidInputException("--host " + host + " is neither an IP address nor a resolvable host name");
        }
    }

    private @Nullable String readToken(InetAddress address) {
        String token = ServerOptions.getOptionOrVariable(null, TOKEN_VARIABLE)
                .map(String::strip)
                .orElse(null);
        if (token == null ? !address.isLoopbackAddress() : token.length() < MIN_TOKEN_LENGTH) {
            throw new InvalidInputException("to serve on %s, set %s to a secret of at least %s characters"
                    .formatted(host, TOKEN_VARIABLE, MIN_TOKEN_LENGTH));
        }
        return token;
    }

    private Duration parseIdleTimeout() {
        Duration idleTimeout;
        try {
            idleTimeout = Durations.parse(shopIdleTimeout);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("--shop-idle " + e.getMessage());
        }
        InvalidSettingException.checkRange("--shop-idle", idleTimeout, Duration.ofSeconds(1), Duration.ofDays(30));
        return idleTimeout;
    }
}
