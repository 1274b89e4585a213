package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.ConnectOptions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The address of a running instance of the app, and its bearer token. */
public record Instance(String host, int port, boolean secure, String token) {
    private static final Pattern URL = Pattern.compile("http(s?)://([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/?");

    public static Instance createOnLoopback(int port, String token) {
        return new Instance("127.0.0.1", port, false, token);
    }

    public static Instance parseUrl(String url, String token) {
        Matcher matcher = URL.matcher(url.strip());
        if (!matcher.matches() || Integer.parseInt(requireNonNullElse(matcher.group(3), "0")) > 65_535) {
            throw new InvalidInputException(
                    "--instance must have the form http://host:8080, with any token in LOCKBENCH_TOKEN");
        }
        if (!token.matches("[ -~]*")) {
            throw new InvalidInputException("LOCKBENCH_TOKEN contains a character that is invalid in an HTTP header");
        }
        boolean secure = !matcher.group(1).isEmpty();
        return new Instance(
                matcher.group(2),
                Integer.parseInt(requireNonNullElse(matcher.group(3), secure ? "443" : "80")),
                secure,
                token);
    }

    ConnectOptions getAddress() {
        return new ConnectOptions()
                .setHost(host)
                .setPort(port)
                .setSsl(secure)
                .setSslOptions(new ClientSSLOptions().setHostnameVerificationAlgorithm("HTTPS"));
    }

    MultiMap createHeaders() {
        return HttpHeaders.headers()
                .add(HttpHeaders.AUTHORIZATION, HttpHeaders.createOptimized("Bearer " + token))
                .add(HttpHeaders.CONTENT_TYPE, HttpHeaders.createOptimized("application/json"));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
