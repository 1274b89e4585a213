package io.lockbench.app.web;

import io.lockbench.domain.EnvironmentException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Once a private server has exited, reports DOWN and fails the requests that need a server without waiting for a timeout. */
final class ServerHealth implements HealthIndicator, HandlerInterceptor, WebMvcConfigurer {
    private final CompletableFuture<EnvironmentException> failure;

    ServerHealth(CompletableFuture<EnvironmentException> failure) {
        this.failure = failure;
    }

    Optional<EnvironmentException> findFailure() {
        return failure.isDone() ? Optional.of(failure.join()) : Optional.empty();
    }

    /** Has no details, because the health endpoint needs no token. */
    @Override
    public Health health() {
        return (failure.isDone() ? Health.down() : Health.up()).build();
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/api/shops/**", "/api/runs");
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (failure.isDone() && needsServers(request)) {
            throw failure.join();
        }
        return true;
    }

    /** Stored runs stay readable, and DELETE may still remove a shop's data from the other server. */
    private static boolean needsServers(HttpServletRequest request) {
        return request.getRequestURI().equals("/api/runs")
                ? request.getMethod().equals("POST")
                : !request.getMethod().equals("DELETE");
    }
}
