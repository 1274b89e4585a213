package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidInputException;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One URL of a user's service. */
record ServiceEndpoint(ConnectOptions address, String pathPrefix) {
    /** {@code java.net.URI} does not parse a host name with an underscore, which Docker Compose allows. */
    private static final Pattern URL = Pattern.compile(
            "(?i)(?<scheme>https?)://(?<host>[\\w.-]+|\\[[\\w:.%]+])(?::(?<port>\\d{0,5}))?(?<path>/[^?#\\s]*)?");

    /** An error message omits the URL, which may have come from a secret. */
    static ServiceEndpoint parseUrl(String text, @Nullable String trustedCertificatePath) {
        Matcher url = URL.matcher(text);
        if (!url.matches() || getPort(url) > 65_535) {
            throw new InvalidInputException("service.url must have the form http://host:8080 or https://host/prefix");
        }
        return new ServiceEndpoint(
                createAddress(url, trustedCertificatePath),
                ValueEncoding.encodeUnsafeCharacters(
                        requireNonNullElse(url.group("path"), "").replaceFirst("(?<!/)/++$", "")));
    }

    private static boolean isSecure(Matcher url) {
        return url.group("scheme").equalsIgnoreCase("https");
    }

    private static int getPort(Matcher url) {
        int port = Integer.parseInt("0" + requireNonNullElse(url.group("port"), ""));
        int defaultPort = isSecure(url) ? 443 : 80;
        return port > 0 ? port : defaultPort;
    }

    private static ConnectOptions createAddress(Matcher url, @Nullable String trustedCertificatePath) {
        boolean secure = isSecure(url);
        ConnectOptions address = new ConnectOptions()
                .setHost(url.group("host"))
                .setPort(getPort(url))
                .setSsl(secure);
        ClientSSLOptions tls = new ClientSSLOptions().setHostnameVerificationAlgorithm("HTTPS");
        if (trustedCertificatePath != null) {
            if (!secure || !Files.isRegularFile(Path.of(trustedCertificatePath))) {
                throw new InvalidInputException("service.trust needs an https URL and a PEM file, but is "
                        + Path.of(trustedCertificatePath).toAbsolutePath());
            }
            tls.setTrustOptions(new PemTrustOptions().addCertPath(trustedCertificatePath));
        }
        return secure ? address.setSslOptions(tls) : address;
    }
}
