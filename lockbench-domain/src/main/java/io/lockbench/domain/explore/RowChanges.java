package io.lockbench.domain.explore;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How the tables differ from their initial state.
 *
 * @param counts positive for a row that was added, and negative for one that was removed. An update is both
 */
public record RowChanges(Map<Row, Integer> counts) {
    /** Starts the table name of Redis keys, whose columns are {@code key} and {@code value}. */
    public static final String REDIS_PREFIX = "redis:";

    /** Only a Redis key with a time to live has this column. */
    public static final String TTL_COLUMN = "ttl";

    public static final RowChanges NONE = new RowChanges(Map.of());

    /** A row's values as SQL literals, by column name. */
    public record Row(
            @JsonProperty("table") String table,
            @JsonProperty("values") Map<String, String> values) {

        @JsonIgnore
        public boolean isExpiring() {
            return table.startsWith(REDIS_PREFIX) && values.containsKey(TTL_COLUMN);
        }

        String getKey() {
            return values.getOrDefault("key", "");
        }

        /** An expiring key whose value is not compared has no columns left. */
        Row withoutColumns(Set<String> columnNames) {
            Map<String, String> remaining = new LinkedHashMap<>(values);
            remaining.keySet().removeIf(column -> columnNames.contains(table + "." + column));
            return new Row(table, isExpiring() && !remaining.containsKey("value") ? Map.of() : remaining);
        }
    }

    public RowChanges plus(RowChanges other) {
        Map<Row, Integer> sum = new LinkedHashMap<>(counts);
        sum.putAll(other.counts);
        return new RowChanges(sum);
    }

    /** Returns the changes without the columns in {@code columnNames}, each of which is {@code table.column}. */
    public RowChanges withoutColumns(Set<String> columnNames) {
        return columnNames.isEmpty() ? this : mapRows(row -> row.withoutColumns(columnNames));
    }

    RowChanges withoutExpiringKeys(Predicate<String> isOmitted) {
        return withoutRows(row -> row.isExpiring() && isOmitted.test(row.getKey()));
    }

    /** Omits each expiring key that {@code actual} lacks, since a lock or a cache entry may be gone at any time. */
    RowChanges withoutKeysAbsentFrom(RowChanges actual) {
        // A key that is unchanged in actual exists there if this state has removed its initial value.
        Set<String> existingKeys = collectRedisKeys(-1);
        existingKeys.removeAll(actual.collectRedisKeys(-1));
        existingKeys.addAll(actual.collectRedisKeys(1));
        return withoutExpiringKeys(key -> !existingKeys.contains(key));
    }

    /** Returns the keys whose count has the sign of {@code sign}. */
    private Set<String> collectRedisKeys(int sign) {
        return counts.entrySet().stream()
                .filter(change ->
                        change.getValue() * sign > 0 && change.getKey().table().startsWith(REDIS_PREFIX))
                .map(change -> change.getKey().getKey())
                .collect(toCollection(HashSet::new));
    }

    private RowChanges withoutRows(Predicate<Row> condition) {
        Map<Row, Integer> remaining = new LinkedHashMap<>(counts);
        remaining.keySet().removeIf(condition);
        return new RowChanges(remaining);
    }

    /** Rows that {@code mapper} makes equal are merged. */
    RowChanges mapRows(UnaryOperator<Row> mapper) {
        Map<Row, Integer> remaining = new LinkedHashMap<>();
        counts.forEach((row, count) -> remaining.merge(mapper.apply(row), count, Integer::sum));
        remaining.keySet().removeIf(row -> row.values().isEmpty());
        remaining.values().removeIf(count -> count == 0);
        return new RowChanges(remaining);
    }

    /** Returns the rows that occur more often in this state than in {@code other}, once for each extra occurrence. */
    List<Row> listRowsNotIn(RowChanges other) {
        return Stream.concat(counts.keySet().stream(), other.counts.keySet().stream())
                .distinct()
                .flatMap(row ->
                        Collections.nCopies(
                                Math.max(0, counts.getOrDefault(row, 0) - other.counts.getOrDefault(row, 0)), row)
                                .stream())
                .toList();
    }

    /** Returns the {@code table.column} names whose values, in any order, differ from those of {@code other}. */
    public Set<String> findDifferingColumns(RowChanges other) {
        Map<List<String>, Integer> balances = new HashMap<>();
        addValueCounts(balances, 1);
        other.addValueCounts(balances, -1);
        balances.values().removeIf(balance -> balance == 0);
        return balances.keySet().stream().map(List::getFirst).collect(toSet());
    }

    private void addValueCounts(Map<List<String>, Integer> balances, int sign) {
        counts.forEach((row, count) -> row.values()
                .forEach((column, value) ->
                        balances.merge(List.of(row.table() + "." + column, value), sign * count, Integer::sum)));
    }
}
