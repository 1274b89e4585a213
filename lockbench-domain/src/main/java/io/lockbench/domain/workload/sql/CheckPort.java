package io.lockbench.domain.workload.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The database on which a trial's checks run, with {@code lockbench_history} defined. */
public interface CheckPort {
    /**
     * Runs a read-only query, and returns its first rows by column label. Throws {@code InvalidInputException} if the
     * server rejects it, and {@code EnvironmentException} if the connection fails or a lock wait times out.
     */
    List<Map<String, @Nullable Object>> queryRows(String checkName, Check check, Variables variables);

    /** Returns {@code text} with a mask in place of each secret. */
    String redactSecrets(String text);
}
