package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclCategory;
import io.lettuce.core.AclSetuserArgs;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.TestServers;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests user-supplied servers that have restricted accounts and contain unrelated data. */
class UserServersTest {
    private static final String PASSWORD = "p@ss:w/rd#?&+ é$";

    @TempDir
    private Path directory;

    @Test
    @Tag("full")
    void supportsTlsSpecialCharacterPasswordAndSingleDatabaseAccount() throws IOException, GeneralSecurityException {
        Certificate certificate = Certificate.createInDirectory(directory);
        Stream.of(
                        "SET GLOBAL ssl_cert = '%s', ssl_key = '%s', tls_version = 'TLSv1.3'"
                                .formatted(certificate.certificatePemPath(), certificate.keyPemPath()),
                        "ALTER INSTANCE RELOAD TLS",
                        "CREATE USER guest IDENTIFIED BY '" + PASSWORD + "' REQUIRE SSL",
                        "GRANT CREATE, DROP, SELECT, INSERT, UPDATE, REFERENCES ON lockbench.* TO guest")
                .forEach(TestServers.SQL::execute);
        int redisPort = LaunchedProcess.findFreePort();
        TestServers.REDIS.configSet(Map.of(
                "tls-cert-file",
                certificate.certificatePemPath().toString(),
                "tls-key-file",
                certificate.keyPemPath().toString(),
                "tls-auth-clients",
                "no",
                "tls-port",
                String.valueOf(redisPort)));
        TestServers.REDIS.aclSetuser(
                "guest",
                AclSetuserArgs.Builder.on()
                        .addPassword(PASSWORD)
                        .keyPattern("*lockbench:*")
                        .allChannels()
                        .allCommands()
                        .removeCategory(AclCategory.DANGEROUS));
        List<String> contentsBefore = TestServers.listContents();
        Files.writeString(directory.resolve("mine.yaml"), """
                {strategies: [ATOMIC_UPDATE, REDIS_LUA, REDISSON], database: {foreign-key: true, insert-first: true},
                 storm: {orders: 100, writers: 10}, hold: 0s, probe.rate: 0, repeats: 1, warmup: 0s}""");
        String urlAuthorityPrefix =
                "://guest:" + URLEncoder.encode(PASSWORD, UTF_8).replace("+", "%20") + "@localhost:";
        Map<String, String> environment = Map.of(
                "LOCKBENCH_MYSQL_URL",
                        "mysql" + urlAuthorityPrefix
                                + TestServers.SERVERS
                                        .getDatabase(DatabaseEngine.MYSQL)
                                        .url()
                                        .port() + "/lockbench?sslMode=VERIFY_IDENTITY",
                "LOCKBENCH_REDIS_URL", "rediss" + urlAuthorityPrefix + redisPort,
                "LOCKBENCH_JAVA_OPTS",
                        "-Djavax.net.ssl.trustStore=" + certificate.keyStorePath()
                                + " -Djavax.net.ssl.trustStorePassword=" + Certificate.PASSWORD);

        try (LaunchedProcess run = new LaunchedProcess(
                directory,
                environment,
                List.of(
                        LaunchedProcess.CHECKOUT.resolve("lockbench").toString(),
                        "run",
                        "mine.yaml",
                        "--out",
                        "out"))) {
            assertThat(run.awaitExit()).as(run.readOutput()).isZero();
            assertThat(run.readOutput().replaceAll("\\s+", " ")).contains("statements are unavailable");
            assertThat(Cli.readResult(directory.resolve("out")).environment())
                    .containsEntry("redis.save", "unavailable");
            assertThat(Assessment.of(Cli.readResult(directory.resolve("out"))).rows())
                    .allMatch(summary -> summary.countOrders(Status.PLACED) == 100);
            assertThat(TestServers.listContents()).isEqualTo(contentsBefore);
        } finally {
            TestServers.REDIS.configSet("tls-port", "0");
            Stream.of(
                            "SET GLOBAL ssl_cert = NULL, ssl_key = NULL, tls_version = ''",
                            "ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR")
                    .forEach(TestServers.SQL::execute);
        }
    }

    @Test
    void leftoversCommandListsShopsAndRemovesOnlyGivenIds() {
        ShopDefinition definition = TestServers.parseShop("{strategy: REDIS_LUA, database.foreign-key: true}");
        ShopId liveShopId = TestServers.SHOPS.createShop(definition);
        String unrelatedTable = "lockbench_" + liveShopId + "_notes";
        TestServers.SQL.execute("CREATE TABLE " + unrelatedTable + " (id INT)");
        TestServers.REDIS.set("backup:lockbench:" + liveShopId + ":stock", "kept");
        List<String> contentsBefore = TestServers.listContents();
        ShopId orphanedShopId = TestServers.SHOPS.createShop(definition);
        TestServers.SQL.execute("CREATE SCHEMA lockbench_" + orphanedShopId + "_7");
        TestServers.SQL.execute("CREATE USER lockbench_" + orphanedShopId + "@'10.%'");
        Function<String, Cli> runLeftovers = options -> Cli.runCommand(("leftovers --mysql-url "
                        + TestServers.getMySqlUrl("lockbench") + " --redis-url " + TestServers.getRedisUrl() + options)
                .split(" ", -1));

        assertThat(runLeftovers.apply("").out())
                .contains(
                        liveShopId.value(), orphanedShopId.value(), "3 tables", "1 schema", "1 account", "1 Redis key");
        assertThat(runLeftovers.apply(" --remove " + orphanedShopId + ",mine").exitCode())
                .isEqualTo(2);
        assertThat(runLeftovers.apply(" --remove " + orphanedShopId).out()).contains("Removed " + orphanedShopId);
        assertThat(TestServers.listContents()).isEqualTo(contentsBefore);

        assertThat(runLeftovers.apply(" --remove " + liveShopId).out()).contains("no LockBench data");
        assertThat(TestServers.REDIS.del("backup:lockbench:" + liveShopId + ":stock"))
                .isEqualTo(1);
        TestServers.SQL.execute("DROP TABLE " + unrelatedTable);
    }

    @Test
    void doctorReportsUnreachableServer() throws IOException {
        Cli cli = Cli.runCommand(
                "doctor",
                "--postgresql-url",
                TestServers.getPostgreSqlUrl(),
                "--mysql-url",
                TestServers.getMySqlUrl(""),
                "--redis-url",
                "redis://127.0.0.1:" + LaunchedProcess.findFreePort());
        assertThat(cli.exitCode()).isEqualTo(3);
        assertThat(cli.out())
                .containsPattern("ok +MySQL .* external")
                .containsPattern("ok +PostgreSQL +\\d.* external")
                .containsPattern("FAIL +Redis +cannot connect")
                .contains("Cores", "Open files");
    }

    @ParameterizedTest
    @CsvSource({"mysql, postgresql", "postgresql, mysql"})
    void rejectsUrlOptionOfUnusedEngine(String urlEngine, String scenarioEngine) throws IOException {
        Cli cli = Cli.runCommand(
                "run",
                "--set",
                "database.engine=" + scenarioEngine,
                "--" + urlEngine + "-url",
                urlEngine + "://app@127.0.0.1:" + LaunchedProcess.findFreePort());

        assertThat(cli.exitCode()).isEqualTo(2);
        assertThat(cli.err()).contains("--set database.engine=" + urlEngine);
    }
}
