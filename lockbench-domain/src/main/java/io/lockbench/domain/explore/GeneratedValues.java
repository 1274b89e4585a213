package io.lockbench.domain.explore;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The columns that differ between two runs of one serial order, and what can still be compared in each. A generated id is
 * compared by the rows that share it, and a time in steps of ten minutes. Any other such column is not compared.
 */
final class GeneratedValues {
    private static final Pattern RANDOM_TOKEN =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\b(?=\\d*[a-f])[\\da-f]{16,}\\b");
    private static final Pattern TIMESTAMP = Pattern.compile(
            "\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])[ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,9})?");

    /** Seconds since 1970, possibly followed by milliseconds, microseconds or nanoseconds. */
    private static final Pattern EPOCH_TIME = Pattern.compile("(?<![\\w.])([12]\\d{9})(\\d{3}){0,3}(\\.\\d+)?(?!\\w)");

    private static final long MAX_EPOCH_OFFSET_SECONDS = Duration.ofDays(400).toSeconds();

    /** A number with more digits is taken to be a time. */
    private static final Pattern AMOUNT = Pattern.compile("-?\\d{1,9}(\\.\\d+)?");

    private static final Pattern INTEGER = Pattern.compile("\\d{1,18}");
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.withResolverStyle(ResolverStyle.LENIENT);
    private static final long TIME_STEP_SECONDS = 600;

    /** Time steps start shortly before the search. A search that crosses one finds the column to differ, and drops it. */
    private final long originSecond = Instant.now().getEpochSecond() - 137;

    private final Set<String> droppedColumns;
    private final Set<String> generatedColumns = new TreeSet<>();

    /** The columns with the same list hold ids from the same generator. */
    private final Map<String, List<Long>> generatorsByColumn = new HashMap<>();

    GeneratedValues(Collection<String> ignoredColumns) {
        this.droppedColumns = new HashSet<>(ignoredColumns);
    }

    List<String> listColumnNames() {
        return List.copyOf(generatedColumns);
    }

    void dropColumns(Set<String> columnNames) {
        columnNames.stream().filter(droppedColumns::add).forEach(generatedColumns::add);
    }

    /**
     * Returns the generated columns in which a race may hide: those that are not compared, and either hold every change of
     * {@code result}, or hold an amount or a Redis value that an actor updates.
     */
    List<String> listHiddenColumns(ExecutionResult result) {
        RowChanges changes = result.changes();
        boolean hidesAll = result.wrote()
                && changes.withoutExpiringKeys(_ -> true)
                        .withoutColumns(droppedColumns)
                        .equals(RowChanges.NONE);
        return generatedColumns.stream()
                .filter(droppedColumns::contains)
                .filter(column -> streamValues(changes, column).findAny().isPresent())
                .filter(column -> hidesAll
                        || isRewrittenRedisValue(result, column)
                        || (streamValues(changes, column).allMatch(AMOUNT.asMatchPredicate())
                                && result.trace().updatesColumn(column)))
                .toList();
    }

    private static boolean isRewrittenRedisValue(ExecutionResult result, String column) {
        return column.startsWith(RowChanges.REDIS_PREFIX)
                && result.changes().counts().keySet().stream()
                        .filter(row -> column.equals(row.table() + ".value"))
                        .map(RowChanges.Row::getKey)
                        .anyMatch(RedisKeyUsage.findRewrittenKeys(result.trace())::contains);
    }

    /** Both are results of one serial order. {@code shiftedIds} tells whether {@code rerun} had other ids. */
    void compareRuns(RowChanges first, RowChanges rerun, boolean shiftedIds) {
        for (String column :
                first.withoutColumns(droppedColumns).findDifferingColumns(rerun.withoutColumns(droppedColumns))) {
            List<Long> maxIds = List.of(findMaxId(first, column), findMaxId(rerun, column));
            if (generatedColumns.add(column)
                    && shiftedIds
                    && maxIds.getLast() - maxIds.getFirst() >= ExplorationTarget.MIN_ID_SHIFT) {
                generatorsByColumn.put(column, maxIds);
            }
        }
        // An id's label depends on the other columns of its row, so those are settled first.
        Set<String> differing = normalizeChanges(first).findDifferingColumns(normalizeChanges(rerun));
        differing.removeAll(generatorsByColumn.keySet());
        dropColumns(differing);
        dropColumns(normalizeChanges(first).findDifferingColumns(normalizeChanges(rerun)));
    }

    private static Stream<String> streamValues(RowChanges changes, String column) {
        return changes.counts().keySet().stream()
                .flatMap(row -> row.values().entrySet().stream()
                        .filter(value -> column.equals(row.table() + "." + value.getKey())))
                .map(Map.Entry::getValue);
    }

    private static long findMaxId(RowChanges changes, String column) {
        return streamValues(changes, column)
                .filter(INTEGER.asMatchPredicate())
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
    }

    /** Returns changes that are equal for results that differ only in generated values. */
    RowChanges normalizeChanges(RowChanges changes) {
        return changes.mapRows(createNormalizer(changes));
    }

    /** Returns {@code normalizedRows} with the values that {@code changes} has for them. */
    List<RowChanges.Row> restoreRows(RowChanges changes, List<RowChanges.Row> normalizedRows) {
        Map<RowChanges.Row, RowChanges.Row> originals = new HashMap<>();
        UnaryOperator<RowChanges.Row> normalizer = createNormalizer(changes);
        changes.counts()
                .keySet()
                .forEach(row -> originals.putIfAbsent(normalizer.apply(row), row.withoutColumns(droppedColumns)));
        return normalizedRows.stream()
                .map(row -> originals.getOrDefault(row, row))
                .toList();
    }

    private UnaryOperator<RowChanges.Row> createNormalizer(RowChanges changes) {
        // An id's label is a hash, in any order, of the rows that it is in.
        Map<List<?>, Long> labels = new HashMap<>();
        if (!generatorsByColumn.isEmpty()) {
            changes.counts().forEach((row, count) -> {
                String content = maskRow(row, (_, _) -> "").toString();
                row.values().forEach((name, value) -> {
                    List<Long> generator = generatorsByColumn.get(row.table() + "." + name);
                    if (generator != null && !droppedColumns.contains(row.table() + "." + name)) {
                        labels.merge(
                                List.of(generator, value),
                                count * new SplittableRandom((name + content).hashCode()).nextLong(),
                                Long::sum);
                    }
                });
            });
        }
        return row -> maskRow(
                row,
                (generator, value) ->
                        INTEGER.matcher(value).matches() ? "id " + labels.get(List.of(generator, value)) : value);
    }

    private RowChanges.Row maskRow(RowChanges.Row row, BiFunction<List<Long>, String, String> idLabeler) {
        Map<String, String> values =
                new LinkedHashMap<>(row.withoutColumns(droppedColumns).values());
        values.replaceAll((name, value) -> {
            String column = row.table() + "." + name;
            List<Long> generator = generatorsByColumn.get(column);
            if (generator != null) {
                return idLabeler.apply(generator, value);
            }
            return generatedColumns.contains(column) ? maskText(value) : value;
        });
        return new RowChanges.Row(row.table(), values);
    }

    private String maskText(String value) {
        String withoutEpochTimes = EPOCH_TIME
                .matcher(RANDOM_TOKEN.matcher(value).replaceAll("token"))
                .replaceAll(match -> {
                    long second = Long.parseLong(match.group(1));
                    return Math.abs(second - originSecond) < MAX_EPOCH_OFFSET_SECONDS
                            ? formatTimeStep(second)
                            : match.group();
                });
        return TIMESTAMP
                .matcher(withoutEpochTimes)
                .replaceAll(match ->
                        formatTimeStep(LocalDateTime.parse(match.group().replace(' ', 'T'), TIME_FORMAT)
                                .toEpochSecond(ZoneOffset.UTC)));
    }

    private String formatTimeStep(long epochSecond) {
        return "time " + Math.floorDiv(epochSecond - originSecond, TIME_STEP_SECONDS);
    }
}
