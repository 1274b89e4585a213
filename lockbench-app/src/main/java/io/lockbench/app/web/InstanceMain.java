package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.process.AppProcess;
import io.lockbench.app.bootstrap.InstanceSetup;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.Durations;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.Deployment;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The entry point of a run's child instance. */
public final class InstanceMain {
    private InstanceMain() {}

    /** Starts the instance. {@code arguments} are the {@code Deployment.Threads} constant name and the port. */
    public static void main(String[] arguments) {
        System.setProperty("lockbench.log", "WARN");
        CompletableFuture<InstanceSetup> setup = new CompletableFuture<>();
        Thread.ofPlatform().name("parent").start(() -> readSetupAndHaltAtEof(setup));
        CompletableFuture<ShopRepository> shops = setup.thenApplyAsync(InstanceMain::createShopRepository);
        try {
            int port = InstanceServer.startServer(
                    Deployment.Threads.valueOf(arguments[0]),
                    Integer.parseInt(arguments[1]),
                    new AuthorizationFilter(() -> Optional.of(setup.join().token())),
                    new OpenShops(shops::join, null, Durations.HOUR));
            shops.join();
            System.out.println(AppProcess.READY_PREFIX + port);
        } catch (RuntimeException e) {
            System.out.println(EnvironmentException.getRootMessage(e));
            Runtime.getRuntime().halt(1);
        }
    }

    private static ShopRepository createShopRepository(InstanceSetup setup) {
        setup.tlsProperties().forEach(System::setProperty);
        return setup.routes().createShopRepository();
    }

    /**
     * Reads the setup from standard input, and halts the JVM at end of file, which occurs however the parent process
     * terminates.
     */
    private static void readSetupAndHaltAtEof(CompletableFuture<InstanceSetup> setup) {
        try {
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(line -> setup.complete(Json.MAPPER.readValue(line, InstanceSetup.class)));
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
