package io.lockbench.app.web;

import io.lockbench.adapters.scenario.Yaml;
import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Maps every exception to an RFC 9457 problem details response. */
@RestControllerAdvice
class ProblemHandler extends ResponseEntityExceptionHandler {
    private final Optional<ServerHealth> serverHealth;

    /** @param serverHealth empty in the child instances of a run, which start no server */
    ProblemHandler(Optional<ServerHealth> serverHealth) {
        this.serverHealth = serverHealth;
    }

    /** Selects the handler as Spring MVC does, for a caller outside it. */
    ProblemDetail toProblem(RuntimeException failure, HttpServletRequest request) {
        return switch (failure) {
            case ResponseStatusException e -> e.getBody();
            case InvalidInputException e -> handleInvalidInput(e);
            case EnvironmentException e -> handleEnvironmentFailure(e);
            default -> handleInternalError(failure, request);
        };
    }

    @ExceptionHandler({InvalidInputException.class, InvalidParameterException.class, InvalidMediaTypeException.class})
    ProblemDetail handleInvalidInput(RuntimeException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }

    @ExceptionHandler
    ProblemDetail handleEnvironmentFailure(EnvironmentException e) {
        // A server exit is the root cause of later errors, such as a failure to fill a connection pool.
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.SERVICE_UNAVAILABLE, findServerFailure().orElse(e).getMessage());
    }

    private Optional<EnvironmentException> findServerFailure() {
        return serverHealth.flatMap(ServerHealth::findFailure);
    }

    @ExceptionHandler
    ProblemDetail handleInternalError(RuntimeException e, HttpServletRequest request) {
        Optional<EnvironmentException> serverFailure = findServerFailure();
        if (serverFailure.isPresent()) {
            return handleEnvironmentFailure(serverFailure.get());
        }
        logger.error("unhandled exception in " + request.getMethod() + " " + request.getRequestURI(), e);
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR,
                "internal error: " + e.getClass().getSimpleName());
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        String detail = switch (e.getCause()) {
            case UnrecognizedPropertyException unknown ->
                "unknown field '%s'; the fields are %s"
                        .formatted(unknown.getPropertyName(), unknown.getKnownPropertyIds());
            case JacksonException json
            when !json.getPath().isEmpty() -> json.getPath().getLast().getPropertyName() + " must be an integer";
            case null, default ->
                "the body must be one JSON object of at most %s KiB, with no duplicate field"
                        .formatted(Yaml.MAX_BYTES / 1024);
        };
        return handleExceptionInternal(e, ProblemDetail.forStatusAndDetail(status, detail), headers, status, request);
    }
}
