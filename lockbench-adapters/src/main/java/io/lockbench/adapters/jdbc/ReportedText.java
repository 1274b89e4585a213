package io.lockbench.adapters.jdbc;

import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.LiteralRemover;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.ConcurrentLruCache;

/** Removes from the text that a server reports whatever differs between executions or trials. */
public final class ReportedText {
    private static final Pattern STEP_COMMENT =
            Pattern.compile("\\s*+RELEASE " + UserStatements.SAVEPOINT + " /\\* (.*?)(?:\\*/|$)");
    private static final String GENERATED_NAME = ShopTables.PREFIX + "[0-9a-f]{16}";
    private static final Pattern SCHEMA_QUALIFIER = Pattern.compile("[`\"]?" + GENERATED_NAME + "(?:_\\d++)?[`\"]?\\.");
    private static final Pattern PREFIXED_TABLE = Pattern.compile("[`\"]?" + GENERATED_NAME + "_([a-z]++)[`\"]?");
    private static final Pattern SCHEMA = Pattern.compile(GENERATED_NAME + "(?:_\\d++)?");

    private static final ConcurrentLruCache<RawStatement, String> NORMALIZED_STATEMENTS = new ConcurrentLruCache<>(
            512, raw -> removeGeneratedNames(LiteralRemover.removeLiterals(raw.sql(), raw.engine(), raw.truncated())));

    private record RawStatement(String sql, DatabaseEngine engine, boolean truncated) {}

    private ReportedText() {}

    /** @param truncated whether the server has truncated {@code sql} */
    public static String normalizeStatement(String sql, DatabaseEngine engine, boolean truncated) {
        Matcher step = STEP_COMMENT.matcher(sql);
        return NORMALIZED_STATEMENTS.get(new RawStatement(step.lookingAt() ? step.group(1) : sql, engine, truncated));
    }

    /**
     * Returns a comment for the release of the savepoint around {@code step}. {@link #normalizeStatement} then returns the
     * step, although the server shows only a session's latest statement.
     */
    static String formatStepComment(String step, DatabaseEngine engine) {
        return " /* "
                + normalizeStatement(step, engine, false).replace("*/", "* /").replace("/*", "/ *") + " */";
    }

    /** Removes the name of a trial's schema, and the prefix of a shop's tables. */
    public static String removeGeneratedNames(String text) {
        if (!text.contains(ShopTables.PREFIX)) {
            return text;
        }
        String unqualified = SCHEMA_QUALIFIER.matcher(text).replaceAll("");
        return SCHEMA.matcher(PREFIXED_TABLE.matcher(unqualified).replaceAll("$1"))
                .replaceAll("lockbench");
    }
}
