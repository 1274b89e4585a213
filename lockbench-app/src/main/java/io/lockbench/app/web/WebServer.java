package io.lockbench.app.web;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.scenario.Yaml;
import io.lockbench.domain.workload.Deployment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.databind.json.JsonMapper;

/** Starts the Spring application of the {@code serve} command. */
final class WebServer {
    private WebServer() {}

    static ConfigurableApplicationContext startApplication(
            Deployment.Threads threads,
            Map<String, Object> settings,
            Consumer<GenericApplicationContext> beanRegistrar) {
        Map<String, Object> properties = new HashMap<>(settings);
        properties.put("spring.threads.virtual.enabled", threads == Deployment.Threads.VIRTUAL);
        properties.put("spring.config.location", "classpath:/web.properties");
        // Ignore external configuration: the user's SERVER_PORT or application.yml belong to another application.
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().remove(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME);
        environment.getPropertySources().addFirst(new MapPropertySource("lockbench", properties));
        // Logback is already configured.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        TomcatSettings.redirectLog();

        SpringApplication app = new SpringApplication(ServeApp.class);
        app.setEnvironment(environment);
        app.setBannerMode(Banner.Mode.OFF);
        app.setRegisterShutdownHook(false);
        app.addInitializers((GenericApplicationContext context) -> {
            context.registerBean(JsonMapper.class, () -> Json.createStrictMapper(Yaml.MAX_BYTES));
            beanRegistrar.accept(context);
        });
        return app.run();
    }

    static int getPort(ConfigurableApplicationContext context) {
        return requireNonNull(((WebServerApplicationContext) context).getWebServer())
                .getPort();
    }
}
