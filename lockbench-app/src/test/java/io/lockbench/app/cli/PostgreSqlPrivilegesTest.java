package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.DatabaseServer;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.order.ShopId;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which PostgreSQL accounts are refused, and the grants that the error messages print. */
class PostgreSqlPrivilegesTest extends AbstractPostgreSqlAccountTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER ROLE tester CREATEROLE                          | CREATEROLE
            ALTER ROLE tester REPLICATION                         | REPLICATION
            GRANT lockbench TO tester                             | SUPERUSER through the role lockbench
            GRANT pg_execute_server_program TO tester             | the role pg_execute_server_program
            GRANT pg_monitor TO tester WITH ADMIN OPTION          | ADMIN OPTION on the role pg_monitor
            ALTER ROLE tester NOINHERIT; GRANT writer TO tester   | write access to accounts
            GRANT UPDATE (balance) ON accounts TO tester          | write access to accounts
            GRANT USAGE ON accounts_id_seq TO tester              | write access to accounts_id_seq
            GRANT CREATE ON SCHEMA public TO tester               | CREATE on the schema public
            CREATE SCHEMA lockbench_notes AUTHORIZATION tester    | ownership of the schema lockbench_notes
            GRANT EXECUTE ON FUNCTION wipe TO tester              | SECURITY DEFINER routine wipe()
            GRANT EXECUTE ON FUNCTION pg_reload_conf TO tester    | EXECUTE on pg_reload_conf()
            GRANT ALTER SYSTEM ON PARAMETER work_mem TO tester    | ALTER SYSTEM on the parameter work_mem
            """)
    void refusesAccountWithExcessPrivilege(String grant, String expectedPrivilege) {
        companySql.execute(GRANT_SCHEMAS + ";" + grant);
        recordContents();

        assertRefused(getTesterUrl(), expectedPrivilege);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GRANT TRUNCATE ON accounts TO PUBLIC | REVOKE ALL ON accounts FROM PUBLIC | write access to accounts
            CREATE EXTENSION dblink              | DROP EXTENSION dblink              | untrusted routine dblink
            """)
    void refusesAccountWithPrivilegeOfPublic(String grant, String revoke, String expectedPrivilege) {
        companySql.execute(GRANT_SCHEMAS + ";" + grant);
        try {
            assertRefused(getTesterUrl(), expectedPrivilege);
        } finally {
            companySql.execute(revoke);
        }
    }

    @Test
    void refusesServerOnWhichEveryRoleCanAlterSystem() {
        companySql.execute("GRANT ALTER SYSTEM ON PARAMETER work_mem TO PUBLIC");
        try {
            assertRefused(getSuperuserUrl(), "every account");
        } finally {
            companySql.execute("REVOKE ALL ON PARAMETER work_mem FROM PUBLIC");
        }
    }

    @Test
    void refusesAccountWithoutPrivilegesUntilPrintedGrantIsRun() throws IOException {
        Cli rejectedRun = runScenario(getTesterUrl(), "transaction.steps: [SELECT 1]\n");
        executePrintedGrant(rejectedRun.err());
        Cli acceptedRun = runScenario(getTesterUrl(), "transaction.steps: [SELECT 1]\n");

        assertThat(rejectedRun.exitCode()).as(rejectedRun.toString()).isEqualTo(2);
        assertThat(acceptedRun.exitCode()).as(acceptedRun.toString()).isZero();
    }

    @Test
    void shopNeedsOnlyPrintedGrant() {
        ShopId id = ShopId.generateId();
        try (DatabaseServer server = new DatabaseServer(createConnections(getTesterUrl()))) {
            executePrintedGrant(
                    catchThrowable(() -> server.createShop(id, SHOP)).getMessage());

            server.createShop(id, SHOP);

            assertThat(server.findShop(id)).contains(SHOP);
            server.removeShop(id);
        }
    }

    private static void assertRefused(String url, String expectedText) {
        try (ConfinedAccount account = createAccount(url, ShopId.generateId())) {
            assertThatThrownBy(() -> account.openAccount(List.of()))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(expectedText);
        }
    }

    private static String getSuperuserUrl() {
        return getTesterUrl().replace("tester:secret", SUPERUSER_URL.user() + ":" + SUPERUSER_URL.password());
    }

    /** Runs the first statement in {@code message} for the account {@code tester}. */
    private static void executePrintedGrant(String message) {
        companySql.execute(message.lines()
                .filter(line -> line.matches(" +(GRANT|ALTER) .*tester.*;"))
                .findFirst()
                .orElseThrow());
    }
}
