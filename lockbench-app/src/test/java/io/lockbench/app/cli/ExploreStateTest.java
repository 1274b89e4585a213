package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.explore.Exploration;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that each schedule starts from the same state, and that generated values raise no alarm. */
@ParameterizedClass
@EnumSource(DatabaseEngine.class)
class ExploreStateTest {
    private final DatabaseEngine engine;

    @TempDir
    private Path directory;

    ExploreStateTest(DatabaseEngine engine) {
        this.engine = engine;
    }

    private Map<String, Exploration> exploreYaml(String yaml) throws IOException {
        boolean isMySql = engine == DatabaseEngine.MYSQL;
        return Explorations.exploreYaml(
                engine,
                yaml.replace("GENERATED_ID", isMySql ? "INT AUTO_INCREMENT" : "SERIAL")
                        .replace("RANDOM_NUMBER", isMySql ? "RAND()" : "random()")
                        .replace("LAST_ID", isMySql ? "LAST_INSERT_ID()" : "lastval()"),
                directory);
    }

    @Test
    void generatedIdsTimesAndRandomValuesRaiseNoAlarmAndHideNoLostUpdate() throws IOException {
        Map<String, Exploration> explorations = exploreYaml("""
                sql.setup:
                  - CREATE TABLE totals (total INT)
                  - INSERT INTO totals VALUES (0)
                  - CREATE TABLE orders (id GENERATED_ID PRIMARY KEY, client INT, created TIMESTAMP(6), coin INT)
                  - CREATE TABLE items (order_id INT, client INT)
                explore.preemptions: 1
                x-insert: &insert INSERT INTO orders (client, created, coin) VALUES (:order, CURRENT_TIMESTAMP(6), FLOOR(2 * RANDOM_NUMBER))
                x-item: &item INSERT INTO items VALUES (LAST_ID, :order)
                variants:
                  right: {transaction.steps: [*insert, *item, 'UPDATE totals SET total = total * 10 + :order']}
                  wrong: {transaction.steps: [*insert, *item, SELECT total FROM totals, 'UPDATE totals SET total = :total + 1']}
                """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.PASS, AuditVerdict.FAIL);
        assertThat(explorations.get("right").generatedColumns())
                .containsExactly("items.order_id", "orders.coin", "orders.created", "orders.id");
    }

    @Test
    void raceInGeneratedColumnIsFound() throws IOException {
        Map<String, Exploration> explorations = exploreYaml("""
                sql.setup:
                  - CREATE TABLE parents (id GENERATED_ID PRIMARY KEY, client INT)
                  - CREATE TABLE children (id GENERATED_ID PRIMARY KEY, parent_id INT, client INT)
                  - CREATE TABLE plans (expiry TIMESTAMP(6), amount DOUBLE PRECISION)
                  - INSERT INTO plans VALUES ('2020-01-01 00:00:00', 0)
                transaction.autocommit: true
                x-parent: &parent INSERT INTO parents (client) VALUES (:order)
                x-child: &child INSERT INTO children (parent_id, client) VALUES (:id, :order)
                variants:
                  own id: {transaction.steps: [*parent, SELECT LAST_ID AS id, *child]}
                  highest id: {transaction.steps: [*parent, SELECT MAX(id) AS id FROM parents, *child]}
                  atomic renewal: {transaction.steps: "UPDATE plans SET expiry = GREATEST(expiry, LOCALTIMESTAMP(6)) + INTERVAL '1' DAY"}
                  lost renewal:
                    transaction.steps:
                      - SELECT CASE WHEN expiry > LOCALTIMESTAMP THEN 2 ELSE 1 END AS days FROM plans
                      - UPDATE plans SET expiry = CASE WHEN :days = 1 THEN LOCALTIMESTAMP(6) + INTERVAL '1' DAY ELSE expiry + INTERVAL '1' DAY END
                  random only: {transaction.steps: [SELECT amount FROM plans, 'UPDATE plans SET amount = :amount + RANDOM_NUMBER']}
                """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(
                        AuditVerdict.PASS,
                        AuditVerdict.FAIL,
                        AuditVerdict.PASS,
                        AuditVerdict.FAIL,
                        AuditVerdict.INCONCLUSIVE);
    }

    @Test
    void rejectionOfStaleVersionPassesOnlyIfItWritesNothing() throws IOException {
        Map<String, Exploration> explorations = exploreYaml("""
                sql.setup: CREATE TABLE totals (total INT); INSERT INTO totals VALUES (0); CREATE TABLE orders (id INT)
                transaction.steps:
                  - INSERT INTO orders VALUES (:order)
                  - SELECT total FROM totals
                  - UPDATE totals SET total = total + 1 WHERE total = :total
                  - {when: rows == 0, then: rejected}
                variants: {rolled back: {transaction.autocommit: false}, half written: {transaction.autocommit: true}}
                """);

        assertThat(explorations.values())
                .extracting(Exploration::getVerdict)
                .containsExactly(AuditVerdict.PASS, AuditVerdict.FAIL);
    }

    @Test
    void restoresCascadedRowsSequencesAndTablesThatOnlyARaceWrites() throws IOException {
        Exploration exploration = exploreYaml("""
                sql:
                  setup:
                    - CREATE TABLE carts (id INT PRIMARY KEY)
                    - CREATE TABLE items (cart INT, FOREIGN KEY (cart) REFERENCES carts (id) ON DELETE CASCADE)
                    - CREATE TABLE reviews (cart INT, FOREIGN KEY (cart) REFERENCES carts (id))
                    - CREATE TABLE conflicts (id GENERATED_ID PRIMARY KEY, client INT)
                    - INSERT INTO carts VALUES (1), (2), (3); INSERT INTO items VALUES (1), (2); INSERT INTO reviews VALUES (3)
                  checks:
                    ids start at 1: SELECT id FROM conflicts WHERE id > 2
                transaction.steps:
                  - SELECT COUNT(*) AS own FROM items WHERE cart = :order
                  - {when: own != 1, then: wrong-result}
                  - SELECT COUNT(*) AS first_count FROM carts
                  - DELETE FROM carts WHERE id = :order
                  - SELECT COUNT(*) AS second_count FROM carts
                  - {when: first_count == 2, then: commit}
                  - {when: second_count == 2, then: commit}
                  - INSERT INTO conflicts (client) VALUES (:order)
                transaction.isolation: read-committed
                explore.preemptions: 2
                """).get("sql");

        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.PASS);
        assertThat(exploration.counts().diverged() + exploration.counts().failed())
                .isZero();
    }

    @Test
    void triggersFireForActorsButNotForRestores() throws IOException {
        String trigger = engine == DatabaseEngine.MYSQL
                ? "CREATE TRIGGER counting AFTER INSERT ON orders FOR EACH ROW UPDATE totals SET total = total + 1"
                : "CREATE FUNCTION count_order() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN UPDATE totals SET total = total + 1; RETURN NULL; END$$; CREATE TRIGGER counting AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION count_order()";
        Exploration exploration = exploreYaml("""
                sql:
                  setup:
                    - CREATE TABLE totals (total INT); INSERT INTO totals VALUES (0); CREATE TABLE orders (id INT)
                    - %s
                    - INSERT INTO orders VALUES (0)
                  checks:
                    every order counts: {assert: SELECT total = 3 FROM totals}
                transaction.steps: INSERT INTO orders VALUES (:order)
                """.formatted(trigger)).get("sql");

        assertThat(exploration.getVerdict()).isEqualTo(AuditVerdict.PASS);
    }

    @Test
    void sessionVariablesAndNewTablesDoNotReachNextSchedule() throws IOException {
        boolean isMySql = engine == DatabaseEngine.MYSQL;
        Map<String, Exploration> explorations = exploreYaml("""
                sql.setup: CREATE TABLE orders (id INT)
                variants:
                  variable:
                    transaction.steps:
                      - SELECT COALESCE(%s, '') AS mark
                      - {when: mark == 'used', then: wrong-result}
                      - SET %s = 'used'
                      - INSERT INTO orders VALUES (:order)
                  table:
                    explore.actors: [create, insert]
                    operations:
                      create: {steps: [CREATE TABLE extra (id INT)]}
                      insert: {steps: ['INSERT INTO orders VALUES (:order)']}
                explore.preemptions: 0
                """.formatted(
                        isMySql ? "@mark" : "current_setting('test.mark', true)", isMySql ? "@mark" : "test.mark"));

        assertThat(explorations.values())
                .allMatch(exploration -> exploration.getVerdict() == AuditVerdict.PASS
                        && exploration.counts().failed() == 0);
    }

    @Test
    void waitIsSeenAfterHolderChangesRowSize() throws IOException {
        Map<String, Exploration> explorations = exploreYaml("""
                sql.setup:
                  - CREATE TABLE seats (id INT PRIMARY KEY, owners VARCHAR(100))
                  - INSERT INTO seats VALUES (1, '')
                explore: {actors: [{product: 1}, {product: 1}, {product: 1}], preemptions: 1, timeout: 30s}
                transaction.steps:
                  - SELECT owners FROM seats WHERE id = 1 FOR UPDATE
                  - UPDATE seats SET owners = CONCAT(owners, :order) WHERE id = 1
                """);

        assertThat(explorations.values()).extracting(Exploration::getVerdict).containsExactly(AuditVerdict.PASS);
    }
}
