package io.lockbench.adapters.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.Json;
import io.lockbench.adapters.Scenarios;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.ServiceSpec;
import io.lockbench.domain.workload.service.RequestTemplate;
import io.lockbench.domain.workload.service.ServiceSettings;
import io.lockbench.domain.workload.service.Template;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StarterTest {
    private static ServiceSettings parseSettings(String yaml) {
        return ((ServiceSpec) Scenarios.parseScenario(yaml).getWorkload()).service();
    }

    private static ServiceSettings convertCommand(String command) {
        return parseSettings(Starter.parseCurlCommand(command).yaml());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            curl localhost:81                                        => GET http://localhost:81/
            $ curl -sSXPUT --url "https://h/a?b=1#c" -o out | jq .   => PUT https://h/a?b=1
            curl h/a?b=1&c=2 -Gd d=3 --data-urlencode 'e=x &y'       => GET http://h/a?b=1&c=2&d=3&e=x+%26y
            curl 'h/?a\\[0\\]=\\{1\\}'                               => GET http://h/?a[0]=%7B1%7D
            curl h -d a=1 --data-binary b=it\\'s --data-raw @c       => POST http://h/ a=1&b=it's&@c
            curl h --json "{\\"a\\": \\"\\$5\\n\\"}" # comment       => POST http://h/ {"a": "$5\\n"}
            curl h --data-raw $'{"a":"\\'\\u00e9\\xc3\\xa9\\041\\\\n"}' => POST http://h/ {"a":"'éé!\\n"}
            curl "$BASE/a/${ID}" -d '{"a": '$N'}'                    => POST ${env:BASE}/a/${env:ID} {"a": ${env:N}}
            curl h -d '{"auth": {"a": [1]}, "b": [{"pin": 2}, 3]}'   => POST http://h/ {"auth": {"a": [${env:SERVICE_A}]}, "b": [{"pin": ${env:SERVICE_PIN}}, 3]}
            curl h -d 'author=a&passenger=b&idempotency_key=c&pwd='  => POST http://h/ author=a&passenger=b&idempotency_key=c&pwd=
            """)
    void convertsRequest(String command, String expectedRequest) {
        ServiceSettings service = convertCommand(command);
        RequestTemplate write = service.write();

        assertThat((write.method() + " " + service.urls().getFirst() + write.path() + " "
                                + Objects.toString(write.body(), ""))
                        .strip())
                .isEqualTo(expectedRequest);
    }

    @Test
    void convertsMultilineCommandOfBrowser() {
        ServiceSettings service = convertCommand("""
                curl 'https://shop.example/orders' \\\r
                  -H 'content-type: application/json' \\\s
                  -H 'sec-ch-ua: "Chromium";v="140"' -H 'Content-Length: 9' -H 'Idempotency-Key: 7' \\
                  -H "Authorization: Bearer $TOKEN" \\
                  --data-raw '{
                  "a": 1.50
                }' \\
                  --compressed
                """);

        assertThat(service.headers()).containsOnlyKeys("content-type", "Idempotency-Key", "Authorization");
        assertThat(service.headers().get("Authorization").text()).isEqualTo("Bearer ${env:TOKEN}");
        assertThat(service.write().body()).isEqualTo("{\n  \"a\": 1.50\n}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            h -H 'authorization: Bearer hunter2'                    => SERVICE_TOKEN
            h -H 'Authorization: hunter2'                           => SERVICE_AUTHORIZATION
            h -H 'X-Api-Key: hunter2'                               => SERVICE_X_API_KEY
            h -H 'Referer: http://h/?access_token=hunter2'          => SERVICE_REFERER
            h -b a=hunter2 -H 'Cookie: b=hunter2'                   => SERVICE_COOKIE
            h -suhunter2:hunter2                                    => SERVICE_BASIC_AUTH
            http://hunter2:hunter2@x@h/a                            => SERVICE_BASIC_AUTH
            h/?a=1&apiKey=hunter2                                   => SERVICE_API_KEY
            h/a/eyJhunter2hunter2.a.b                               => SERVICE_PATH_TOKEN
            'h/a;jsessionid=hunter2'                                => SERVICE_JSESSIONID
            h -d user%5Bpass%5D=hunter2                             => SERVICE_USER_PASS
            h --data-urlencode 'data={"password":"hunter2"}'        => SERVICE_DATA
            h --json '{"a": {"Password": "x\\"hunter2"}}'           => SERVICE_PASSWORD
            h --json '{"tokens": ["hunter2"], "a": 1}'              => SERVICE_TOKENS
            h --json '{"query": "login(password: \\"hunter2\\")"}'  => SERVICE_QUERY
            h -H 'Content-Type: text/xml' -d '<pwd>hunter2</pwd>'   => SERVICE_BODY
            """)
    void movesCredentialToEnvironmentVariable(String arguments, String expectedVariable) {
        Starter starter = Starter.parseCurlCommand("curl " + arguments);

        assertThat(starter.toString()).doesNotContainIgnoringCase("hunter2");
        assertThat(starter.descriptionsByVariable()).containsOnlyKeys(expectedVariable);
        assertThat(starter.yaml()).contains("${env:" + expectedVariable + "}");
    }

    @Test
    void literalPlaceholderStaysLiteral() {
        String json = "{\"${a}\": \"${env:HOME}\"}";
        ServiceSettings service =
                convertCommand("curl 'h/${order}?a=${order}' -H 'X-Note: ${order}' --json '" + json + "'");

        assertThat(service.write().path()).isEqualTo("/$%7Border%7D?a=$%7Border%7D");
        assertThat(Template.findPlaceholders(service.write().body())).isEmpty();
        assertThat(Json.MAPPER.readTree(service.write().body())).isEqualTo(Json.MAPPER.readTree(json));
        assertThat(service.headers().get("X-Note").text()).isEqualTo("${env:SERVICE_X_NOTE}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            wget hunter2                     => starts with curl
            curl h -d 'hunter2               => line 1 has a quote that is not closed
            curl h -d a hunter2              => must have one URL, but has 2
            curl ftp://hunter2/a             => must have the form http://
            curl h -d @hunter2               => -d names a file
            curl h -b hunter2.txt            => -b names a file
            curl h -F a=hunter2              => multipart
            curl h --user=a:hunter2          => option --user cannot be converted
            curl h -H hunter2                => 'Name: value'
            curl h -H "A: $(cat hunter2)"    => only a shell can evaluate
            curl h -H “A: hunter2”           => curly quote
            curl ^"h^" -H ^"A: hunter2^"     => cmd.exe
            curl h -I                        => must be one of GET
            curl h -X                        => -X needs a value
            """)
    void namesCauseWithoutQuotingValues(String command, String expectedMessage) {
        assertThatThrownBy(() -> Starter.parseCurlCommand(command))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void commentedSettingsOfServiceStarterAreValid() {
        String yaml = Starter.parseCurlCommand("curl h").yaml().replaceAll("(?m)^( *)# (?=\\w+:( \\{.*)?$|  )", "$1");
        ServiceSettings service = parseSettings(yaml);

        assertThat(service.checks()).hasSize(1);
        assertThat(service.listResetSteps()).hasSize(1);
    }
}
