package io.lockbench.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.Json;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Authorizes requests by bearer token. Without a token the app listens on loopback, and the remaining threat is a web
 * page in the user's browser, detected by a cross-site Origin header or, after DNS rebinding, a non-loopback Host
 * header.
 */
final class AuthorizationFilter extends OncePerRequestFilter implements Ordered {
    private static final Pattern LOOPBACK_HOST_PATTERN =
            Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)]");
    private static final String HEALTH_PATH = "/actuator/health";

    private final Supplier<Optional<String>> token;

    AuthorizationFilter(Supplier<Optional<String>> token) {
        this.token = token;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Optional<String> expectedToken = token.get();
        if (expectedToken.isEmpty()
                && !LOOPBACK_HOST_PATTERN.matcher(request.getServerName()).matches()) {
            rejectRequest(
                    response,
                    HttpStatus.FORBIDDEN,
                    "without a token, the Host header must be localhost or a loopback address");
        } else if (isCrossOrigin(request)) {
            rejectRequest(
                    response,
                    HttpStatus.FORBIDDEN,
                    "cross-origin requests are rejected: the Origin header must match the Host header");
        } else if (expectedToken.isPresent()
                && !hasBearerToken(request, expectedToken.get())
                && !request.getRequestURI().equals(HEALTH_PATH)
                && !PageController.isPagePath(request.getRequestURI())) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            rejectRequest(
                    response, HttpStatus.UNAUTHORIZED, "send the server's token as 'Authorization: Bearer TOKEN'");
        } else {
            chain.doFilter(request, response);
        }
    }

    private static boolean isCrossOrigin(HttpServletRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
    }

    private static boolean hasBearerToken(HttpServletRequest request, String token) {
        String authorizationHeader = requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
        return MessageDigest.isEqual(authorizationHeader.getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8));
    }

    private static void rejectRequest(HttpServletResponse response, HttpStatus status, String detail)
            throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        Json.MAPPER.writeValue(response.getOutputStream(), ProblemDetail.forStatusAndDetail(status, detail));
    }
}
