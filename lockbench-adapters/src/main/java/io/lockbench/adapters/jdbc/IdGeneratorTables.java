package io.lockbench.adapters.jdbc;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Recognizes the tables from which an ORM reserves blocks of ids. */
public final class IdGeneratorTables {
    private static final Set<Set<String>> COLUMN_SETS = Set.of(
            // Hibernate and NHibernate
            Set.of("next_val"),
            Set.of("next_hi"),
            Set.of("sequence_name", "next_val"),
            Set.of("sequence_name", "sequence_next_hi_value"),
            // EclipseLink
            Set.of("seq_name", "seq_count"),
            // OpenJPA
            Set.of("id", "sequence_value"));

    private IdGeneratorTables() {}

    public static boolean matchesColumns(List<String> columnNames) {
        return COLUMN_SETS.contains(
                columnNames.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toSet()));
    }
}
