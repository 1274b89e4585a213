package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.adapters.jdbc.ConfinedAccount;
import io.lockbench.adapters.jdbc.ConnectionFactory;
import io.lockbench.app.TestServers;
import io.lockbench.app.bootstrap.Databases;
import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Creates the role {@code tester} on a PostgreSQL server whose database {@code company} contains unrelated data. */
abstract class AbstractPostgreSqlAccountTest {
    private static final JdbcTemplate SERVER_SQL = TestServers.getSql(DatabaseEngine.POSTGRESQL);
    static final ServerUrl SUPERUSER_URL =
            TestServers.SERVERS.getDatabase(DatabaseEngine.POSTGRESQL).url();
    static final String GRANT_SCHEMAS = "GRANT CREATE ON DATABASE company TO tester";
    static final String GRANT_SANDBOX = "ALTER ROLE tester CREATEDB CREATEROLE NOINHERIT";

    static final ShopDefinition SHOP =
            TestServers.parseShop("{strategy: ATOMIC_UPDATE, database: {engine: postgresql, foreign-key: true}}");

    private static SingleConnectionDataSource companyConnection;
    static JdbcTemplate companySql;

    @TempDir
    private Path directory;

    private int runCount;
    private List<String> contentsBefore;

    @BeforeAll
    static void createOtherData() {
        SERVER_SQL.execute("CREATE DATABASE company");
        companyConnection = connectAsSuperuser("company");
        companySql = new JdbcTemplate(companyConnection);
        companySql.execute("""
                CREATE TABLE accounts (id serial, balance int);
                INSERT INTO accounts (balance) VALUES (5);
                CREATE FUNCTION wipe() RETURNS void SECURITY DEFINER LANGUAGE sql AS 'DELETE FROM accounts';
                REVOKE ALL ON FUNCTION wipe FROM PUBLIC;
                CREATE EXTENSION pgcrypto;
                CREATE ROLE writer;
                GRANT DELETE ON accounts TO writer""");
    }

    @AfterAll
    static void dropOtherData() {
        companyConnection.destroy();
        SERVER_SQL.execute("DROP DATABASE company");
        SERVER_SQL.execute("DROP ROLE writer");
    }

    @BeforeEach
    void createTester() {
        companySql.execute("CREATE ROLE tester LOGIN PASSWORD 'secret'");
        recordContents();
    }

    /** Records the objects with a LockBench name that must exist after the test. */
    void recordContents() {
        contentsBefore = listContents();
    }

    /** {@code companySql} has one connection, so this also fails if its session was terminated. */
    @AfterEach
    void checkOtherDataAndDropTester() {
        try {
            assertThat(listContents()).isEqualTo(contentsBefore);
            assertThat(companySql.queryForList("SELECT balance FROM accounts", Integer.class))
                    .containsExactly(5);
        } finally {
            companySql.execute("DROP OWNED BY tester; DROP ROLE tester");
        }
    }

    private static SingleConnectionDataSource connectAsSuperuser(String database) {
        return new SingleConnectionDataSource(
                "jdbc:postgresql://%s/%s".formatted(SUPERUSER_URL, database),
                SUPERUSER_URL.user(),
                SUPERUSER_URL.password(),
                true);
    }

    private static List<String> listContents() {
        return companySql.queryForList("""
                SELECT name FROM (
                    SELECT datname FROM pg_database UNION ALL SELECT rolname FROM pg_roles
                    UNION ALL SELECT nspname FROM pg_namespace UNION ALL SELECT relname FROM pg_class
                ) AS objects (name) WHERE name LIKE 'lockbench%' ORDER BY name""", String.class);
    }

    static String getTesterUrl() {
        return "postgresql://tester:secret@%s/company?sslmode=disable".formatted(SUPERUSER_URL);
    }

    static ConnectionFactory createConnections(String url) {
        return Databases.createConnectionFactory(ServerUrl.parsePostgreSqlUrl(url));
    }

    static ConfinedAccount createAccount(String url, ShopId id) {
        ConnectionFactory connections = createConnections(url);
        return connections.dialect().createConfinedAccount(connections.url(), id);
    }

    Cli runScenario(String url, String yaml) throws IOException {
        Path file = Files.writeString(directory.resolve("scenario.yaml"), yaml + """
                database.engine: postgresql
                storm: {orders: 2, writers: 1}
                pool.size: 1
                repeats: 1
                warmup: 0s
                """);
        return Cli.runCommand(
                "run", file.toString(), "--postgresql-url", url, "--out", directory + "/run-" + ++runCount);
    }
}
