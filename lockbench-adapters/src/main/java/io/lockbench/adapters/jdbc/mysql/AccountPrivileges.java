package io.lockbench.adapters.jdbc.mysql;

import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.PooledConnection;
import io.lockbench.domain.operation.AttemptFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Queries the server for privileges that let an account modify data outside LockBench's schemas. */
final class AccountPrivileges {
    private static final Pattern GRANT = Pattern.compile("(?s)GRANT (?<privileges>.+?) ON (?<scope>.+?) TO .*");
    private static final Pattern OWN_SCOPE = Pattern.compile("[`\"]lockbench\\\\?_[^`\"]*[`\"]\\.\\*");
    private static final Set<String> MONITORING_PRIVILEGES =
            Set.of("USAGE", "PROCESS", "REPLICATION CLIENT", "BINLOG MONITOR", "SHOW_ROUTINE");
    /** These also make a schema visible. */
    private static final Set<String> READ_PRIVILEGES = Set.of("SELECT", "SHOW VIEW", "SHOW DATABASES");

    private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "performance_schema");

    private AccountPrivileges() {}

    /** Returns the privileges that let the account of {@code connection} modify other data. Empty if it is confined. */
    static List<String> findExcessPrivileges(PooledConnection connection) {
        boolean rolesAreExpanded = activateAllRoles(connection);
        List<String> excess = new ArrayList<>();
        boolean readsOtherSchemas = false;
        for (String line : connection.queryColumn("SHOW GRANTS", 1)) {
            Matcher grant = GRANT.matcher(line);
            if (!grant.matches()) {
                if (line.startsWith("GRANT ") && !rolesAreExpanded) {
                    excess.add("the role " + line.substring("GRANT ".length()).split(" TO ", 2)[0]);
                }
            } else if (!OWN_SCOPE.matcher(grant.group("scope")).matches()) {
                List<String> privileges = Stream.of(grant.group("privileges").split(", ?", -1))
                        .filter(privilege -> !MONITORING_PRIVILEGES.contains(privilege))
                        .toList();
                readsOtherSchemas |= !privileges.isEmpty();
                privileges.stream()
                        .filter(privilege -> !READ_PRIVILEGES.contains(privilege))
                        .forEach(privilege -> excess.add(privilege + " on " + grant.group("scope")));
            }
        }
        for (String schema : connection.queryColumn("SHOW SCHEMAS", 1)) {
            // SHOW GRANTS omits what every account inherits from the anonymous one, but such a schema is visible.
            boolean isWritable = schema.matches("(?is)lockbench.+") || !readsOtherSchemas;
            if (isWritable
                    && !SYSTEM_SCHEMAS.contains(schema)
                    && !Leftovers.SCHEMA_NAME.matcher(schema).matches()) {
                excess.add("access to the schema " + schema);
            }
        }
        return excess;
    }

    /**
     * Activates all roles, as a scenario could, so that SHOW GRANTS includes their privileges. Returns false on
     * MariaDB, which does not support SET ROLE ALL.
     */
    private static boolean activateAllRoles(PooledConnection connection) {
        try {
            connection.executeStatement("SET ROLE ALL");
            return true;
        } catch (AttemptFailedException unsupported) {
            return false;
        }
    }
}
