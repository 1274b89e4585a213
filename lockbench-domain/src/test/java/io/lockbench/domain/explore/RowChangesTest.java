package io.lockbench.domain.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowChangesTest {
    /** An empty value is a key that does not exist. */
    private static RowChanges createChanges(String initialValue, String finalValue) {
        Map<RowChanges.Row, Integer> counts = new HashMap<>();
        counts.put(createRow(initialValue), -1);
        counts.merge(createRow(finalValue), 1, (_, _) -> null);
        counts.remove(createRow(""));
        return new RowChanges(counts);
    }

    private static RowChanges.Row createRow(String value) {
        return new RowChanges.Row("redis:count", Map.of("key", "count", "value", value, RowChanges.TTL_COLUMN, "set"));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 1, 2, false",
        "'', 2, 2, true",
        "'', '', 1, true",
        "'', 1, '', false",
        "5, 6, 7, false",
        "5, 5, 6, false",
        "5, '', 6, true",
        "5, '', 5, true",
        "5, 5, '', false"
    })
    void comparesExpiringKeyUnlessScheduleLacksIt(
            String initial, String actualValue, String serialValue, boolean expectedEqual) {
        RowChanges actual = createChanges(initial, actualValue);
        RowChanges serial = createChanges(initial, serialValue);

        assertThat(actual.withoutKeysAbsentFrom(actual).equals(serial.withoutKeysAbsentFrom(actual)))
                .isEqualTo(expectedEqual);
    }

    @Test
    void generatedTimeAndTokenDoNotHideRestOfValue() {
        long nowMillis = System.currentTimeMillis();
        String json = "{count: %s, at: %s, token: %s}";
        RowChanges serial = createChanges("", json.formatted(2, nowMillis, "0123456789abcdef"));
        RowChanges rerun = createChanges("", json.formatted(2, nowMillis + 5, "fedcba9876543210"));
        RowChanges lostUpdate = createChanges("", json.formatted(1, nowMillis + 9, "00112233445566aa"));
        GeneratedValues values = new GeneratedValues(List.of());

        values.compareRuns(serial, rerun, /* shiftedIds= */ false);

        assertThat(values.normalizeChanges(serial))
                .isEqualTo(values.normalizeChanges(rerun))
                .isNotEqualTo(values.normalizeChanges(lostUpdate));
    }
}
