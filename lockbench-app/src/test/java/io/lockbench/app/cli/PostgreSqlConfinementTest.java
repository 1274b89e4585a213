package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.adapters.jdbc.DatabaseServer;
import io.lockbench.domain.operation.AttemptFailedException;
import io.lockbench.domain.workload.order.ShopId;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a run and its cleanup leave the other data on a PostgreSQL server unchanged. */
class PostgreSqlConfinementTest extends AbstractPostgreSqlAccountTest {
    @ParameterizedTest
    @ValueSource(strings = {"ALTER ROLE tester SUPERUSER", GRANT_SANDBOX, GRANT_SCHEMAS})
    void confinedAccountCannotChangeOtherData(String grant) {
        companySql.execute(grant);
        try (ConfinedAccount account = createAccount(getTesterUrl(), ShopId.generateId())) {
            createConnections(getTesterUrl())
                    .withUrl(account.openAccount(List.of()))
                    .runOnNewConnection("test", connection -> {
                        for (String statement : List.of(
                                "UPDATE company.public.accounts SET balance = 0",
                                "UPDATE public.accounts SET balance = 0",
                                "SELECT public.wipe()",
                                "SET ROLE writer",
                                "SET ROLE " + SUPERUSER_URL.user(),
                                "COPY (SELECT 1) TO PROGRAM 'true'",
                                "ALTER SYSTEM SET work_mem = '5MB'",
                                "CREATE EXTENSION dblink",
                                "CREATE ROLE another",
                                "ALTER DATABASE company SET work_mem = '5MB'")) {
                            assertThatThrownBy(() -> connection.executeStatement(statement), statement)
                                    .hasMessageFindingMatch("42501|42883|42P01|3F000|cross-database");
                        }
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {GRANT_SANDBOX, GRANT_SCHEMAS + "; GRANT pg_read_all_data, pg_monitor TO tester"})
    void runsTriggersAndTrustedExtensionsInPerOrderSchemas(String grant) throws IOException {
        companySql.execute(grant);

        Cli cli = runScenario(getTesterUrl(), """
                sql.setup: |
                  CREATE EXTENSION IF NOT EXISTS btree_gist;
                  CREATE TABLE t (n int, EXCLUDE USING gist (n WITH =));
                  CREATE FUNCTION negate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n = -NEW.n; RETURN NEW; END';
                  CREATE TRIGGER negate BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION negate();
                transaction:
                  schema: per-order
                  steps: [INSERT INTO t VALUES (1) RETURNING n, {when: n != -1, then: wrong-result}]
                """);

        assertThat(cli.out()).as(cli.toString()).contains("All orders were placed");
    }

    @ParameterizedTest
    @ValueSource(strings = {GRANT_SANDBOX, GRANT_SCHEMAS})
    void rowSecurityFiltersStepsButNotChecks(String grant) throws IOException {
        companySql.execute(grant);

        Cli cli = runScenario(getTesterUrl(), """
                sql.setup: |
                  CREATE TABLE t AS SELECT generate_series(1, 3) AS n;
                  ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
                  CREATE POLICY p ON t USING (n = 1);
                sql.checks: {filtered: SELECT n FROM t WHERE n > 1}
                transaction.steps: [SELECT count(*) AS n FROM t, {when: n != 1, then: wrong-result}]
                """);

        assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
        assertThat(cli.out()).contains("2 violations of 'filtered'", "All orders were placed");
    }

    @ParameterizedTest
    @ValueSource(strings = {GRANT_SANDBOX, GRANT_SCHEMAS})
    void cleanupTerminatesOnlySessionsOfItsTrial(String grant) {
        companySql.execute(grant);
        ConnectionFactory testerConnections = createConnections(getTesterUrl());
        ConfinedAccount account = createAccount(getTesterUrl(), ShopId.generateId());

        testerConnections.runOnNewConnection(
                "test",
                otherSession -> testerConnections
                        .withUrl(account.openAccount(List.of()))
                        .runOnNewConnection("test", trialSession -> {
                            trialSession.executeStatement("CREATE SCHEMA IF NOT EXISTS %1$s; CREATE TABLE %1$s.t ()"
                                    .formatted(account.getSharedSchema()));
                            trialSession.executeStatement("BEGIN; LOCK %s.t".formatted(account.getSharedSchema()));

                            account.close();

                            assertThatThrownBy(() -> trialSession.executeStatement("SELECT 1"))
                                    .isInstanceOf(AttemptFailedException.class);
                            assertThat(otherSession.queryColumn("SELECT 1", 1)).containsExactly("1");
                        }));
    }

    @Test
    void leftoversCommandListsAndRemovesOnlyGivenShop() {
        companySql.execute(GRANT_SANDBOX + "; GRANT CREATE ON SCHEMA public TO tester;" + GRANT_SCHEMAS);
        ShopId id = ShopId.generateId();
        ShopId otherId = ShopId.generateId();
        companySql.execute("SET ROLE tester; CREATE TABLE lockbench_%s_notes (); CREATE SCHEMA lockbench_%s; RESET ROLE"
                .formatted(id, otherId));
        recordContents();
        createConnections(getTesterUrl())
                .withUrl(createAccount(getTesterUrl(), id).openAccount(List.of()))
                .runOnNewConnection(
                        "test",
                        connection -> connection.executeStatement(
                                "ALTER DATABASE lockbench_%s IS_TEMPLATE true".formatted(id)));
        companySql.execute(
                "SET ROLE tester; CREATE SCHEMA lockbench_%1$s_7; CREATE TABLE lockbench_%1$s_7.t (); RESET ROLE"
                        .formatted(id));
        try (DatabaseServer server = new DatabaseServer(createConnections(getTesterUrl()))) {
            server.createShop(id, SHOP);
        }

        assertThat(Cli.runCommand("leftovers", "--postgresql-url", getTesterUrl())
                        .out())
                .containsPattern(id + ".*3 tables, 1 schema, 1 database, 1 role");
        assertThat(Cli.runCommand("leftovers", "--postgresql-url", getTesterUrl(), "--remove", id.value())
                        .out())
                .contains("Removed " + id, otherId.value());
    }
}
