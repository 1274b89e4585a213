package io.lockbench.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgreSqlUrlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://app:p@s' s+@db.example:5432/shop",
                "postgresql://app:p%40s%27%20s+@db.example?dbname=shop",
                "jdbc:postgresql://db.example/shop?user=app&password=p@s' s+",
                "host=db.example dbname=shop user=app password='p@s\\' s+'",
                " password = p@s'\\ s+  host = 'db.example' port=5432 user=app dbname=shop "
            })
    void parsesEquivalentFormatsToSameUrl(String text) {
        assertThat(ServerUrl.parsePostgreSqlUrl(text))
                .isEqualTo(new ServerUrl("postgresql", "db.example", 5432, "app", "p@s' s+", "shop", Map.of()));
        assertThat(ServerUrl.redactCredentials("Unknown option: " + text)).doesNotContain("p@s", "p%40s", "s+");
    }

    @Test
    void defaultsUserAndDatabaseAsLibpqDoes() {
        assertThat(ServerUrl.parsePostgreSqlUrl("postgres://app@db").database()).isEqualTo("app");
        assertThat(ServerUrl.parsePostgreSqlUrl("host=::1").user()).isEqualTo(System.getProperty("user.name"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "postgres://h?connect_timeout=3 | {connectTimeout=3}",
                "postgres://h?application_name=a%20b | {ApplicationName=a b}",
                "postgres://h?sslMode=VERIFY_FULL | {sslmode=verify-full}",
                "postgres://h?ssl=true | {sslmode=require}",
                "jdbc:postgresql://h?ssl=true | {sslmode=verify-full}",
                "jdbc:postgresql://h?ssl=true&sslmode=require | {sslmode=require}",
                "jdbc:postgresql://h?ssl=false | {sslmode=disable}",
                "host=h sslmode=require sslrootcert=/ca.pem | {sslmode=verify-ca, sslrootcert=/ca.pem}",
                "postgres://h?sslrootcert=system | {sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory, sslmode=verify-full}",
                "postgres://h?target_session_attrs=read-write&keepalives=1 | {targetServerType=primary, tcpKeepAlive=true}",
                "postgres://h?require_auth=md5,scram-sha-256 | {requireAuth=md5,scram-sha-256}",
                "postgres://h?options=-c%20work_mem=8MB | {options=-c work_mem=8MB}"
            })
    void translatesOptionsForTheDriver(String text, String expected) {
        assertThat(new TreeMap<>(ServerUrl.parsePostgreSqlUrl(text).options())).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "mysql://u:hunter2@h | must look like",
                "postgres://u:hunter2@/db | one TCP host",
                "postgres://u:hunter2@h1,h2/db | one TCP host",
                "postgres://u:hunter2@h?sslmdoe=require | Did you mean 'sslmode'?",
                "postgres://h?password=x&hunter2=y | option 2",
                "postgres://h?sslmode=hunter2 | must be one of",
                "postgres://h?sslmode | has no value",
                "postgres://h?ssl=hunter2 | must be one of",
                "postgres://h?ssl=true&sslmode=prefer | conflict",
                "postgres://h?sslrootcert=system&sslmode=require | verify-full",
                "postgres://h?connect_timeout=5s | integer",
                "postgres://h?host=other | not supported",
                "postgres://h?PGPORT=1 | not supported",
                "postgres://h/a?dbname=b | one database",
                "host=/tmp password=hunter2 | one TCP host",
                "host=h password=a hunter2 | single quotes",
                "host=h password='hunter2 | single quotes",
                "host=h password=a hunter2=b | option 2",
                "host=h user= password=hunter2 | before its first option"
            })
    void rejectsInvalidUrlWithoutExposingPassword(String text, String expectedMessage) {
        assertThatThrownBy(() -> ServerUrl.parsePostgreSqlUrl(text))
                .isInstanceOf(InvalidInputException.class)
                .message()
                .contains(expectedMessage)
                .doesNotContain("hunter2");
    }
}
