package io.lockbench.domain.explore.service;

import io.lockbench.domain.workload.order.DatabaseEngine;
import io.lockbench.domain.workload.sql.LiteralRemover;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reduces a request to its shape, which is its text without literals, and tells what a shape can do. */
public final class StatementShapes {
    private static final int MAX_CACHED_COUNT = 10_000;

    /** Session settings, pool validation, and the blocks of ids that an ORM reserves now and then. */
    private static final Pattern NO_DATA_ACCESS = Pattern.compile(
            "(?is)|begin( .*)?|start transaction.*|(show|use|discard|deallocate|reset|listen|unlisten) .*|set (?!.*\\bselect\\b).*"
                    + "|select (\\?|version\\(\\)|@@[^(]*|current_schema\\(\\)|nextval\\(\\?\\))( as \\w+| from dual)?|(select|update) .*\\bnext_val\\b.*");

    private static final Pattern TRANSACTION_END =
            Pattern.compile("(?is)(commit|rollback|end|set (session )?(@@)?autocommit)\\b.*");
    private static final Pattern SQL_WRITE =
            Pattern.compile("(?i)\\b(insert|(?<!for |key )update|delete|merge|replace|call)\\b");
    private static final Pattern REDIS_READ = Pattern.compile(
            "(?i)([hm]?get|hmget|hgetall|exists|p?ttl|type|scan|keys|[lz]range|[lhx]len|[sz]card|smembers|sismember|zscore|watch)\\b.*");

    /** A part of a key that has a digit, or is long and has a capital letter, is probably an id. */
    private static final Pattern KEY_ID = Pattern.compile("[\\w-]*\\d[\\w-]*|(?=[\\w-]*[A-Z])[\\w-]{16,}");

    private final DatabaseEngine engine;
    private final Map<String, String> shapesByText = new ConcurrentHashMap<>();

    StatementShapes(DatabaseEngine engine) {
        this.engine = engine;
    }

    /** Thread-safe. A Redis command keeps its name and its first argument. */
    String getShape(ServerRequest request) {
        if (shapesByText.size() > MAX_CACHED_COUNT) {
            shapesByText.clear();
        }
        return shapesByText.computeIfAbsent(
                request.getText(),
                text -> request.getChannel().server() == ServerRequest.Server.DATABASE
                        ? LiteralRemover.removeLiterals(text, engine, /* truncated= */ false)
                        : StringUtils.substringBefore(text, ' ') + " "
                                + maskKeyIds(StringUtils.substringBefore(StringUtils.substringAfter(text, ' '), ' ')));
    }

    /** Returns {@code key} with {@code *} for each id. */
    public static String maskKeyIds(String key) {
        return KEY_ID.matcher(key).replaceAll("*");
    }

    /** Returns whether a request of {@code shape} is a step. The end of a transaction is one only if {@code inTransaction}. */
    static boolean isStep(String shape, boolean inTransaction) {
        return Stream.of(shape.split("; ", -1))
                .anyMatch(statement -> TRANSACTION_END.matcher(statement).matches()
                        ? inTransaction
                        : !NO_DATA_ACCESS.matcher(statement).matches());
    }

    static boolean mayWrite(ServerRequest.Server server, String shape) {
        return server == ServerRequest.Server.DATABASE
                ? SQL_WRITE.matcher(shape).find()
                : !REDIS_READ.matcher(shape).matches();
    }

    static List<String> listSqlWrites(Stream<String> shapes) {
        return shapes.filter(shape -> mayWrite(ServerRequest.Server.DATABASE, shape))
                .toList();
    }
}
