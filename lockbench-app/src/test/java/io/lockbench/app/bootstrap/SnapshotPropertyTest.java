package io.lockbench.app.bootstrap;

import static io.lockbench.domain.workload.order.DatabaseEngine.MYSQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DataIntegrityViolationException;

/** For a random schema and random writes, the restored contents equal the snapshot. */
class SnapshotPropertyTest {
    private static final int TABLE_COUNT = 3;
    private static final int MAX_ID = 6;
    private static final List<String> ACTIONS = List.of("CASCADE", "SET NULL", "RESTRICT");
    private static final List<ColumnType> TYPES = List.of(
            new ColumnType("DECIMAL(30, 10)", List.of("0", "-12345678901234567890.0000000001")),
            new ColumnType("DOUBLE PRECISION", List.of("1e-300", "0.30000000000000004")),
            new ColumnType("VARCHAR(20)", List.of("''", "'a\tb\n '", "'é'''")),
            new ColumnType("TIMESTAMP(6)", List.of("'2026-10-25 02:30:00.000001'", "'1999-12-31 00:00:00'")),
            new ColumnType("JSON", List.of("'null'", "'{\"a\": [1.50]}'")));

    private record ColumnType(String name, List<String> literals) {}

    @ParameterizedTest
    @EnumSource
    void restoresRandomWrites(DatabaseEngine engine) {
        checkProperty(engine, 0);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("full")
    void restoresRandomWritesForManySeeds(DatabaseEngine engine) {
        IntStream.rangeClosed(1, 20).forEach(seed -> checkProperty(engine, seed));
    }

    private static void checkProperty(DatabaseEngine engine, int seed) {
        Random random = new Random(seed);
        List<ColumnType> types = Stream.generate(() -> pickItem(random, TYPES))
                .limit(TABLE_COUNT)
                .toList();
        try (var fixture = new SandboxFixture(engine)) {
            createTables(fixture, random, types);
            executeWrites(fixture, random, types, 10);
            List<List<String>> expected = readContents(fixture);
            fixture.sandbox.takeSnapshot();
            for (int writeCount : new int[] {8, 1, 2, 20}) {
                executeWrites(fixture, random, types, writeCount);

                fixture.sandbox.restoreSnapshotWhileStopped();

                assertThat(readContents(fixture)).as("seed %s", seed).isEqualTo(expected);
            }
        }
    }

    /** Each table references a random one, so there are cycles and self-references. */
    private static void createTables(SandboxFixture fixture, Random random, List<ColumnType> types) {
        String rows = IntStream.range(0, MAX_ID)
                .mapToObj(id -> "(%s, %s, NULL)".formatted(id, id / 2))
                .collect(joining(", "));
        for (int table = 0; table < TABLE_COUNT; table++) {
            fixture.service.execute(
                    "CREATE TABLE t%1$s (id INT PRIMARY KEY, parent_id INT, payload %2$s); INSERT INTO t%1$s VALUES %3$s"
                            .formatted(table, types.get(table).name(), rows));
        }
        for (int table = 0; table < TABLE_COUNT; table++) {
            fixture.service.execute(
                    "ALTER TABLE t%s ADD FOREIGN KEY (parent_id) REFERENCES t%s (id) ON DELETE %s ON UPDATE %s"
                            .formatted(
                                    table,
                                    random.nextInt(TABLE_COUNT),
                                    pickItem(random, ACTIONS),
                                    pickItem(random, ACTIONS)));
        }
    }

    private static void executeWrites(SandboxFixture fixture, Random random, List<ColumnType> types, int writeCount) {
        String truncateSql = fixture.url.getEngine() == MYSQL
                ? "SET foreign_key_checks = 0; TRUNCATE t%1$s; SET foreign_key_checks = 1"
                : "TRUNCATE t%1$s CASCADE";
        List<String> formats = List.of(
                "INSERT INTO t%1$s VALUES (%2$s + 6, %3$s, %4$s)",
                "UPDATE t%1$s SET payload = %4$s WHERE id >= %2$s",
                "UPDATE t%1$s SET parent_id = %3$s WHERE id = %2$s",
                "UPDATE t%1$s SET id = id + 12 WHERE id = %2$s",
                "DELETE FROM t%1$s WHERE id = %2$s");
        for (int index = 0; index < writeCount; index++) {
            int table = random.nextInt(TABLE_COUNT);
            String sql = (random.nextInt(25) == 0 ? truncateSql : pickItem(random, formats))
                    .formatted(
                            table,
                            random.nextInt(MAX_ID),
                            random.nextInt(MAX_ID),
                            pickItem(random, types.get(table).literals()));
            try {
                fixture.service.execute(sql);
            } catch (DataIntegrityViolationException rejected) {
                // A failed write is part of the workload.
            }
        }
    }

    private static List<List<String>> readContents(SandboxFixture fixture) {
        return IntStream.range(0, TABLE_COUNT)
                .mapToObj(table -> fixture.queryRows("SELECT * FROM t%s ORDER BY id".formatted(table)))
                .toList();
    }

    private static <T> T pickItem(Random random, List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
