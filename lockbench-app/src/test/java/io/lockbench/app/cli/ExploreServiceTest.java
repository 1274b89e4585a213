package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.StartedShop;
import io.lockbench.domain.explore.Anomaly;
import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.ServiceObservations;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Explores {@link RacingShop} through real drivers. {@link SpringShopTest} covers an ORM and Lettuce. */
class ExploreServiceTest {
    private static final String SERVICE =
            """
        service.command: %s
        service.outcomes.placed: 200
        sql.setup: CREATE TABLE products (stock INT); INSERT INTO products VALUES (100)
        explore.preemptions: 1
        """.formatted(StartedShop.formatCommand().replace(StartedShop.class.getName(), RacingShop.class.getName()));

    @TempDir
    private Path directory;

    private Map<String, Exploration> exploreService(DatabaseEngine engine, String urlOptions, String yaml)
            throws IOException {
        Path file = Files.writeString(
                directory.resolve("test.yaml"),
                SERVICE + "service.env.DB_URL: ${database.jdbc_url}" + urlOptions + "\n" + yaml);
        Path outputDirectory = directory.resolve("run");
        Cli cli = Cli.runCommand(
                "explore",
                file.toString(),
                "--out",
                outputDirectory.toString(),
                "--set",
                "database.engine=" + engine.getKey());
        assertThat(cli.out()).as(cli.err()).contains("Results: ").doesNotContain("The exploration failed");
        return Explorations.readExplorations(outputDirectory);
    }

    private void assertFindsOnlyUnlockedWrite(DatabaseEngine engine, String urlOptions) throws IOException {
        Map<String, Exploration> explorations = exploreService(engine, urlOptions, """
            variants: {unlocked: {service.write.path: /unlocked}, locked: {service.write.path: /row-lock}}
            """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.FAIL, AuditVerdict.PASS);
        assertThat(explorations.get("unlocked").example().anomaly()).isEqualTo(Anomaly.LOST_UPDATE);
        assertThat(explorations
                        .get("unlocked")
                        .service()
                        .serialTraces()
                        .getFirst()
                        .statements())
                .containsExactly("BEGIN", "SELECT stock FROM products", "UPDATE products SET stock = 99", "COMMIT");
    }

    @Test
    void findsOnlyUnlockedWriteThroughPgjdbc() throws IOException {
        assertFindsOnlyUnlockedWrite(DatabaseEngine.POSTGRESQL, "");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsOnlyUnlockedWriteThroughConnectorJ(boolean preparesOnServer) throws IOException {
        assertFindsOnlyUnlockedWrite(DatabaseEngine.MYSQL, "&useServerPrepStmts=" + preparesOnServer);
    }

    @Tag("full")
    @Test
    void inProcessLockFailsOnlyOnTwoInstancesAndRedissonOnlyIfLeaseExpires() throws IOException {
        Map<String, Exploration> explorations = exploreService(DatabaseEngine.MYSQL, "", """
            service.env.REDIS_URL: ${redis.url}
            variants:
              one instance: {service.write.path: /process-lock}
              two instances: {service.write.path: /process-lock, instances: 2}
              redisson: {service.write.path: /redisson, instances: 2}
              expiring: {service.write.path: /redisson, instances: 2, explore.expire-leases: true, explore.preemptions: 2}
            """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.PASS, AuditVerdict.FAIL, AuditVerdict.PASS, AuditVerdict.FAIL);
        assertThat(explorations.get("one instance").service().guesses())
                .extracting(ServiceObservations.Guess::kind)
                .contains(ServiceObservations.Guess.Kind.SILENT);
    }

    @Tag("full")
    @Test
    void findsLostUpdateOfExpiringCounter() throws IOException {
        Map<String, Exploration> explorations = exploreService(DatabaseEngine.POSTGRESQL, "", """
                service.env.REDIS_URL: ${redis.url}
                variants:
                  read and write: {service.write.path: /counter}
                  atomic: {service.write.path: /atomic-counter}
                  atomic and expiring: {service.write.path: /atomic-counter, explore.expire-leases: true}
                """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.FAIL, AuditVerdict.PASS, AuditVerdict.PASS);
    }

    @Tag("full")
    @Test
    void searchEndsWithTwoSpinningActors() throws IOException {
        assertThat(exploreService(DatabaseEngine.POSTGRESQL, "", """
                service.env.REDIS_URL: ${redis.url}
                service.write.path: /spin-lock
                explore.actors: [order, order, order]
                """).values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.PASS);
    }

    @Tag("full")
    @Test
    void restartedServiceStartsOnRestoredData() throws IOException {
        Map<String, Exploration> explorations = exploreService(DatabaseEngine.POSTGRESQL, "", """
                service.env.EXPECTED_INITIAL_STOCK: 100
                service.write.path: /row-lock
                service.restart: true
                """);

        assertThat(explorations.values()).extracting(Exploration::getVerdict).containsExactly(AuditVerdict.PASS);
    }

    @Tag("full")
    @Test
    void findsRaceAfterResponse() throws IOException {
        assertThat(exploreService(DatabaseEngine.POSTGRESQL, "", "service.write.path: /after-response")
                        .values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.FAIL);
    }

    @Tag("full")
    @Test
    void missingOrUnstableStatementsAreInconclusive() throws IOException {
        Map<String, Exploration> explorations = exploreService(DatabaseEngine.POSTGRESQL, "", """
            variants: {none: {service.write.path: /none}, unstable: {service.write.path: /unstable}}
            """);

        assertThat(explorations.values()).extracting(Exploration::getVerdict).containsOnly(AuditVerdict.INCONCLUSIVE);
        assertThat(explorations.values())
                .extracting(exploration -> exploration.service().obstacle().kind())
                .containsExactly(Obstacle.Kind.NO_STATEMENTS, Obstacle.Kind.UNSTABLE_STATEMENTS);
    }
}
