package io.lockbench.adapters.k6;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.Json;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Parses lines of k6's JSON output as tokens, because data binding dominated the time of a large report. Not thread-safe. */
final class PointParser {
    private final boolean readsRequestDetails;

    /** By a time without its fraction. Thousands of points share each second. */
    private final Map<String, Long> epochSecondsByTime = new HashMap<>();

    /** Unless {@code readsRequestDetails}, the detail of a request may be null. */
    PointParser(boolean readsRequestDetails) {
        this.readsRequestDetails = readsRequestDetails;
    }

    /** Returns null for another type of line, such as a metric's declaration. */
    @Nullable
    Point parseLine(byte[] line) {
        String type = null;
        String metric = null;
        String time = null;
        Double value = null;
        String scenario = null;
        String detail = null;
        try (JsonParser parser = Json.MAPPER.createParser(line)) {
            for (JsonToken token; (token = parser.nextValue()) != null; ) {
                if (parser.streamReadContext().inRoot() && parser.nextToken() != null) {
                    throw new IllegalArgumentException("a line has several JSON values");
                }
                if (!token.isScalarValue() || parser.currentName() == null) {
                    continue;
                }
                String parentName = requireNonNullElse(
                        parser.streamReadContext().getParent().currentName(), "");
                String name = parser.currentName();
                switch (parentName) {
                    case "" -> {
                        type = name.equals("type") ? parser.getString() : type;
                        metric = name.equals("metric") ? parser.getString() : metric;
                    }
                    case "data" -> {
                        time = name.equals("time") ? parser.getString() : time;
                        value = name.equals("value") ? Double.valueOf(parser.getDoubleValue()) : value;
                    }
                    case "tags" -> scenario = name.equals("scenario") ? parser.getString() : scenario;
                    case "metadata" ->
                        detail = name.equals("detail") && readsDetailOf(metric) ? parser.getString() : detail;
                    default -> {}
                }
            }
        }
        if (!"Point".equals(type)) {
            return null;
        }
        if (metric == null || time == null || value == null) {
            throw new IllegalArgumentException("a point lacks its metric, time or value");
        }
        return new Point(metric, parseEpochNanos(time), value, scenario, detail);
    }

    private boolean readsDetailOf(@Nullable String metric) {
        return readsRequestDetails || !"lockbench_request".equals(metric);
    }

    private long parseEpochNanos(String time) {
        int fractionStart = time.indexOf('.');
        if (fractionStart < 0) {
            return parseWholeSecond(time);
        }
        int fractionEnd = fractionStart + 1;
        while (fractionEnd < time.length() && Character.isDigit(time.charAt(fractionEnd))) {
            fractionEnd++;
        }
        return parseWholeSecond(time.substring(0, fractionStart) + time.substring(fractionEnd))
                + new BigDecimal(time.substring(fractionStart, fractionEnd))
                        .movePointRight(9)
                        .longValue();
    }

    private long parseWholeSecond(String time) {
        return TimeUnit.SECONDS.toNanos(epochSecondsByTime.computeIfAbsent(
                time, text -> OffsetDateTime.parse(text).toEpochSecond()));
    }
}
