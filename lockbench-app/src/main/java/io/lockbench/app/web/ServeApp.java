package io.lockbench.app.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lockbench.adapters.RecordComponentNaming;
import io.lockbench.adapters.metrics.ShopMetrics;
import io.lockbench.adapters.process.PrivateDirectory;
import io.lockbench.adapters.process.Servers;
import io.lockbench.app.bootstrap.Cleanup;
import io.lockbench.app.bootstrap.EnvironmentInfo;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.EnvironmentException;
import io.micrometer.core.instrument.MeterRegistry;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.JsonSchema;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The Spring configuration of the complete HTTP API. */
@Configuration(proxyBeanMethods = false)
// Spring Boot's /error endpoint responds to a direct request with status 500 and without problem details.
@EnableAutoConfiguration(exclude = ErrorMvcAutoConfiguration.class)
@Import({
    ShopController.class,
    PoolController.class,
    ShopAdminController.class,
    RunController.class,
    CatalogController.class,
    PageController.class,
    ProblemHandler.class
})
public class ServeApp {
    /** Without this timeout, removing a shop from a server that has exited would wait for a connection timeout. */
    private static final Duration CLOSE_TIMEOUT_AFTER_FAILURE = Duration.ofMillis(1500);

    /** A started app. Closing it cancels its runs and removes its shops. */
    public record RunningApp(String url, ConfigurableApplicationContext context) implements AutoCloseable {
        @Override
        public void close() {
            if (context.isActive()
                    && context.getBean(ServerHealth.class).findFailure().isPresent()) {
                CompletableFuture.runAsync(context::close, Thread::startVirtualThread)
                        .completeOnTimeout(null, CLOSE_TIMEOUT_AFTER_FAILURE.toMillis(), MILLISECONDS)
                        .join();
            } else {
                context.close();
            }
        }
    }

    public static RunningApp startApp(ServeSettings settings, Servers servers) {
        checkPortAvailable(settings);
        ShopRepository shops = new ShopRepository(servers);
        ConfigurableApplicationContext context = Cleanup.undoOnFailure(shops::close, () -> {
            InstanceInfo info = new InstanceInfo(settings.threads(), servers, shops);
            return WebServer.startApplication(
                    settings.threads(),
                    Map.of("server.address", settings.address().getHostAddress(), "server.port", settings.port()),
                    beans -> {
                        beans.registerBean(InstanceInfo.class, () -> info);
                        beans.registerBean(ServerHealth.class, () -> new ServerHealth(servers.getFailure()));
                        beans.registerBean(
                                AuthorizationFilter.class,
                                () -> new AuthorizationFilter(() -> Optional.ofNullable(settings.token())));
                        beans.registerBean(RunQueue.class, () -> new RunQueue(servers, settings.resultsDirectory()));
                        beans.registerBean(
                                OpenShops.class,
                                () -> new OpenShops(
                                        () -> shops,
                                        new ShopMetrics(beans.getBean(MeterRegistry.class)),
                                        settings.shopIdleTimeout()));
                    });
        });
        String host = settings.address().getHostAddress();
        return new RunningApp(
                "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + WebServer.getPort(context), context);
    }

    /** Fails early if the port is unavailable. Tomcat would detect that only after the servers have started. */
    private static void checkPortAvailable(ServeSettings settings) {
        try {
            new ServerSocket(settings.port(), 1, settings.address()).close();
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot listen on port " + settings.port() + " (choose another with --port)", e);
        }
    }

    /** Tomcat's default temporary directories are not deleted on exit. */
    @Bean
    static PrivateDirectory createTomcatDirectory() {
        return PrivateDirectory.createTemporary("lockbench-serve");
    }

    @Bean
    static WebServerFactoryCustomizer<TomcatServletWebServerFactory> createTomcatCustomizer(
            PrivateDirectory directory) {
        return factory -> {
            factory.addConnectorCustomizers(TomcatSettings::configureConnector);
            factory.setBaseDirectory(directory.getPath().toFile());
            factory.setDocumentRoot(directory.getPath().toFile());
        };
    }

    @Bean
    OpenApiCustomizer createOpenApiCustomizer() {
        return api -> {
            api.info(new Info().title("LockBench").version(EnvironmentInfo.getVersion()));
            // A constant hold is written as a duration.
            api.getComponents()
                    .getSchemas()
                    .computeIfPresent(
                            "Hold",
                            (_, percentiles) -> new JsonSchema()
                                    .addOneOfItem(new JsonSchema()
                                            .types(Set.of("string"))
                                            .format("duration"))
                                    .addOneOfItem(percentiles));
        };
    }

    /** As in {@code Json}, a record's getter is not a property unless it has a key. */
    @Bean
    ModelResolver createModelResolver() {
        return new ModelResolver(Json31.mapper()
                        .rebuild()
                        .accessorNaming(new RecordComponentNaming())
                        .build())
                .openapi31(true);
    }
}
