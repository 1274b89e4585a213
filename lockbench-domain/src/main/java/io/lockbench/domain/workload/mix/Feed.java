package io.lockbench.domain.workload.mix;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A CSV file of parameter values. A result stores only its path, because the rows may contain credentials.
 *
 * @param columns by name, in the file's order; empty in a stored result
 * @param lineNumbers has one bit per row of values, at the number of its line
 */
public record Feed(@JsonValue String path, Map<String, ValueColumn> columns, BitSet lineNumbers) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Feed fromPath(String path) {
        return new Feed(path, Map.of(), new BitSet());
    }

    /** Returns the explanation of an unknown {@code variableName} such as {@code user.token}, if it refers to a feed. */
    public static Optional<String> explainMissingColumn(String variableName, Collection<String> knownNames) {
        String[] parts = variableName.split("\\.", 2);
        if (parts.length < 2 || knownNames.stream().noneMatch(name -> name.startsWith(parts[0] + "."))) {
            return Optional.empty();
        }
        return Optional.of(
                "The feed of %s has no column '%s'. Its first row must name the columns, with the same spelling"
                        .formatted(parts[0], parts[1]));
    }

    /**
     * Returns {@code variableNames} for an error message, with {@code user.COLUMN} in place of the columns of {@code user}.
     * If a feed has no header, its column names are the values of its first row, which may be credentials.
     */
    public static List<String> maskColumnNames(Collection<String> variableNames) {
        return variableNames.stream()
                .map(name -> name.replaceFirst("\\..*", ".COLUMN"))
                .distinct()
                .toList();
    }

    /** Returns the file and line of the row at {@code rowIndex}. */
    public String formatLocation(long rowIndex) {
        return path + ":" + lineNumbers.stream().skip(rowIndex).findFirst().orElseThrow();
    }

    public int getRowCount() {
        return columns.values().stream()
                .mapToInt(ValueColumn::getSize)
                .findFirst()
                .orElse(0);
    }
}
