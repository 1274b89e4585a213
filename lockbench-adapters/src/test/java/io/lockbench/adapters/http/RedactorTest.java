package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.Json;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactorTest {
    private static final List<UnaryOperator<String>> ESCAPERS = List.of(
            text -> URLEncoder.encode(text, UTF_8).replace("+", "%20"),
            text -> Json.MAPPER
                    .writeValueAsString(text)
                    .replaceAll("^\"|\"\\z", "")
                    .replace("/", "\\/"),
            text -> text.chars()
                    .mapToObj(unit -> unit < 128 && Character.isLetterOrDigit(unit)
                            ? Character.toString(unit)
                            : "\\u%04x".formatted(unit))
                    .collect(joining()),
            text -> text.replace("&", "&amp;")
                    .replace("\"", "&quot;")
                    .replace("+", "&#43;")
                    .replace("é", "&#xE9;"));

    private static String redactSecret(String secret, String text) {
        return new Redactor(List.of(secret)).redactSecrets(text);
    }

    @Provide
    Arbitrary<String> secrets() {
        return Arbitraries.of("a B n u 4 1 0 % & # ; + / = \\ \" - _ é 😀 %41 &lt;".split(" ", -1))
                .list()
                .ofMinSize(8)
                .ofMaxSize(16)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 1000)
    void masksSecretUnderNestedEscapes(
            @ForAll("secrets") String secret, @ForAll @Size(max = 3) List<@IntRange(max = 3) Integer> escaperIndexes) {
        String echoed = secret;
        for (int index : escaperIndexes) {
            echoed = ESCAPERS.get(index).apply(echoed);
        }
        assertThat(redactSecret(secret, "[" + echoed + "]")).isIn("[***]", "[***");
    }

    @Property(seed = "2")
    void masksAnySubstringOfSixCharacters(@ForAll("secrets") String secret, @ForAll @IntRange(max = 2) int start) {
        String part = new String(secret.codePoints().toArray(), start, 6);
        assertThat(redactSecret(secret, "[" + part + "...]")).isEqualTo("[***...]");
    }

    @Property(seed = "3")
    void masksBase64AtAnyAlignment(
            @ForAll("secrets") String secret, @ForAll @IntRange(max = 2) int offset, @ForAll boolean urlSafe) {
        Base64.Encoder encoder = urlSafe ? Base64.getUrlEncoder() : Base64.getEncoder();
        String encoded = encoder.encodeToString(("!".repeat(offset) + secret + "!").getBytes(UTF_8));
        assertThat(redactSecret(secret, URLEncoder.encode(encoded, UTF_8))
                        .replace("%3D", "")
                        .replaceAll("%..", "?"))
                .matches(".{0,3}\\*\\*\\*.{0,3}");
    }

    @Property(seed = "4")
    void showsNoPartOfSecretAtEitherLengthLimit(
            @ForAll @IntRange(max = 60) int distance, @ForAll boolean atInputLimit) {
        String padding = atInputLimit
                ? " ".repeat(Redactor.MAX_INPUT_BYTES - distance)
                : "x".repeat(Redactor.MAX_OUTPUT_LENGTH - distance);
        assertThat(redactSecret("QQQQQQQQQQQQ", padding + "Q\\u0051".repeat(6))).doesNotContain("Q", "\\");
    }

    @Property(seed = "5")
    void returnsOneBoundedLineForAnyBytes(@ForAll("secrets") String secret, @ForAll byte[] body) {
        String line = new Redactor(List.of(secret)).redactSecrets(body);
        assertThat(line.codePoints())
                .hasSizeLessThanOrEqualTo(Redactor.MAX_OUTPUT_LENGTH)
                .noneMatch(Character::isISOControl);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Basic Ym9iOnA0cyE=               | bad login bob:p4s!          | bad login ***
            Basic Ym9iOnA0cyE=               | password p4s! is wrong      | password *** is wrong
            https://shop.test/k3y9/a%20b%20c | no route /k3y9 for a b c    | no route /*** for ***
            sid=ab12; theme=dark             | session AB12 expired        | session *** expired
            two words                        | q=two+words                 | q=***
            Bearer abcdef123456              | {"error": "Bearer expired"} | {"error": "Bearer expired"}
            1                                | product 1 &#9999999; %zz    | product 1 &#9999999; %zz
            """)
    void masksComponentsAndKeepsOtherText(String secret, String text, String expected) {
        assertThat(redactSecret(secret, text)).isEqualTo(expected);
    }

    @Test
    void masksSecretInUtf16Body() {
        assertThat(new Redactor(List.of("hunter22")).redactSecrets("hunter22".getBytes(UTF_16LE)))
                .isEqualTo("***");
    }
}
