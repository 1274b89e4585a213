package io.lockbench.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerUrlTest {
    /** Must not appear in any message, or in any URL component other than the password. */
    private static final String[] PASSWORD_FRAGMENTS = {"zq", "Xj", "77"};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://app:p@ss:w/d+#@db.example:3306/shop",
                "mysql://app:p%40ss%3Aw%2Fd+%23@db.example/shop",
                " jdbc:mysql://db.example/shop?user=app&password=p@ss:w/d+#",
                "jdbc:mariadb://db.example:3306/shop?user=app&password=p@ss:w/d+#",
                "mariadb://app@db.example:3306/shop?password=p@ss:w/d+#"
            })
    void parsesEquivalentFormatsToSameUrl(String text) {
        assertThat(ServerUrl.parseMySqlUrl(text))
                .isEqualTo(new ServerUrl("mysql", "db.example", 3306, "app", "p@ss:w/d+#", "shop", Map.of()));
        assertThat(ServerUrl.parseMySqlUrl(text)).hasToString("db.example:3306");
        assertThat(ServerUrl.redactCredentials("Unknown option: " + text)).doesNotContain("ss:w", "ss%3A");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:mysql://db/shop?password=S3@cret", "jdbc:mysql://db:3306/shop?password=S3@cret"})
    void atSignInPasswordOptionDoesNotStartTheHost(String text) {
        assertThat(ServerUrl.parseMySqlUrl(text))
                .isEqualTo(new ServerUrl("mysql", "db", 3306, "", "S3@cret", "shop", Map.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:hunter2@h/db",
                "mysql://u:hunter2@h:99999",
                "mysql://u:hunter2%@h",
                "u:hunter2@h",
                "mysql://h:33o6/db?password=x@hunter2",
                "mysql://h:3306/db?pwd=x@hunter2",
                "mysql://h:3306/db;password=x@hunter2",
                "mysql://h/db&password=hunter2",
                "mysql://h/db?user=u;password=hunter2",
                "mysql://h/db?password:hunter2",
                "mysql://h/db?password=x&hunter2",
                "mysql://h/db?password=x&hunter2=y",
                "mysql://u:x@hunter2?a=b@h",
                "mysql://u:x@h?password=hunter2",
                "mysql://h?sslMode=hunter2",
                "mysql://h?sslMode",
                "mysql://h?sslMode=",
                "mysql://h?sslMode=REQUIRED&ssl-mode=DISABLED",
                "mysql://h?sslMode=PREFERRED&requireSSL=true",
                "mysql://h?useSSL=false&verifyServerCertificate=true",
                "mysql://h?connectTimeout=5s",
                "mysql://h?connectTimeout=-1",
                "mysql://h?tcpNoDelay=on",
                "mysql://h?host=other",
                "mysql://h?xdevapi.ssl-mode=REQUIRED"
            })
    void rejectsInvalidUrlWithoutExposingPassword(String text) {
        assertThatThrownBy(() -> ServerUrl.parseMySqlUrl(text))
                .isInstanceOf(InvalidInputException.class)
                .message()
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://h?ssl", "redis://h?ssl=true", "redis://h?password", "redis://h/cache"})
    void rejectsUnknownRedisOptions(String text) {
        assertThatThrownBy(() -> ServerUrl.parseRedisUrl(text)).isInstanceOf(InvalidInputException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "mysql://h?ssl-mode=VERIFY_IDENTITY, sslMode, VERIFY_IDENTITY",
        "mysql://h?sslmode=verify_ca, sslMode, VERIFY_CA",
        "mysql://h?useSSL=false, sslMode, DISABLED",
        "mysql://h?useSSL=true&requireSSL=true, sslMode, REQUIRED",
        "mysql://h?useSSL=true&sslMode=VERIFY_CA, sslMode, VERIFY_CA",
        "mariadb://h?sslMode=disable, sslMode, DISABLED",
        "mariadb://h?sslMode=trust, sslMode, REQUIRED",
        "mariadb://h?sslMode=verify-ca, sslMode, VERIFY_CA",
        "jdbc:mariadb://h?sslMode=verify-full, sslMode, VERIFY_IDENTITY",
        "jdbc:mariadb://h?useSsl=true, sslMode, VERIFY_IDENTITY",
        "mysql://h?serverTimezone=UTC, connectionTimeZone, UTC",
        "mysql://h?connect-timeout=100&, connectTimeout, 100",
        "mysql://h?sessionVariables=sql_mode=ANSI, sessionVariables, sql_mode=ANSI"
    })
    void normalisesOptions(String text, String name, String value) {
        assertThat(ServerUrl.parseMySqlUrl(text).options()).isEqualTo(Map.of(name, value));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sslMod=REQUIRED", "password=x&sslMdoe=REQUIRED", "ssl=true"})
    void suggestsNearestOption(String query) {
        assertThatThrownBy(() -> ServerUrl.parseMySqlUrl("mysql://h?" + query))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("'sslMode'");
    }

    @Test
    void redactionKeepsTheExampleInAnError() {
        assertThatThrownBy(() -> ServerUrl.parseMySqlUrl("db"))
                .message()
                .satisfies(message ->
                        assertThat(ServerUrl.redactCredentials(message)).isEqualTo(message));
    }

    @Provide
    Arbitrary<String> generatePasswords() {
        return Arbitraries.oneOf(
                        Arbitraries.of(PASSWORD_FRAGMENTS), Arbitraries.of("@", ":", "/", "?", "&", "#", "=", " "))
                .list()
                .ofMinSize(1)
                .ofMaxSize(10)
                .map(fragments -> String.join("", fragments));
    }

    @Provide
    Arbitrary<String> generateTemplates() {
        return Arbitraries.of(List.of(
                "mysql://app:%s@db",
                "mysql://app:%s@db:3306/shop?sslMode=REQUIRED",
                "jdbc:mysql://db/shop?password=%s",
                "jdbc:mariadb://db:3306/shop?user=app&password=%s&sslMode=trust",
                "mysql://app@db:3306?password=%s",
                "mysql://[::1]:3306?password=%s",
                "postgres://app:%s@db/shop?sslmode=require",
                "jdbc:postgresql://db:5432/shop?user=app&password=%s",
                "redis://:%s@db:6379/0",
                "rediss://app:%s@db",
                "redis://db:6379?password=%s"));
    }

    private static ServerUrl parseUrl(String text) {
        if (text.matches("(?s)(jdbc:)?postgres.*")) {
            return ServerUrl.parsePostgreSqlUrl(text);
        }
        return text.startsWith("redis") ? ServerUrl.parseRedisUrl(text) : ServerUrl.parseMySqlUrl(text);
    }

    @Property(seed = "12", tries = 10_000)
    void exposesNoPasswordFragment(
            @ForAll("generateTemplates") String template, @ForAll("generatePasswords") String password) {
        String text = template.formatted(password);
        String visible;
        try {
            ServerUrl url = parseUrl(text);
            assertThat(url.host()).isIn("db", "[::1]");
            visible = String.join(
                    " ",
                    url.toString(),
                    url.user(),
                    url.database(),
                    url.options().toString());
        } catch (InvalidInputException e) {
            visible = String.valueOf(e.getMessage());
        }
        assertThat(visible).doesNotContain(PASSWORD_FRAGMENTS);
        assertThat(ServerUrl.redactCredentials("Unknown option: '--url=" + text + "'"))
                .doesNotContain(PASSWORD_FRAGMENTS);
    }

    @Property(seed = "12")
    void percentEncodedPasswordRoundTrips(
            @ForAll("generateTemplates") String template, @ForAll("generatePasswords") String password) {
        String encoded = URLEncoder.encode(password, StandardCharsets.UTF_8).replace("+", "%20");

        assertThat(parseUrl(template.formatted(encoded)).password()).isEqualTo(password);
    }
}
