package io.lockbench.adapters.k6;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.load.ProbeSettings;
import io.lockbench.domain.load.StormSettings;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.stock.StockSnapshotData;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of the first pass over one k6 output file: its shop and the time range of its storm. */
final class K6File {
    /**
     * The metadata recorded by a script's setup function.
     *
     * @param segment k6's execution segment, such as {@code 0:1/2}
     */
    record Header(
            @JsonProperty("script") String script,
            @JsonProperty("shopId") String shopId,
            @JsonProperty("url") String url,
            @JsonProperty("segment") String segment,
            @JsonProperty("instances") int instances,
            @JsonProperty("shop") ShopDefinition shop,
            @JsonProperty("threads") Deployment.Threads threads,
            @JsonProperty("storm") StormSettings storm,
            @JsonProperty("probe") ProbeSettings probe,
            @JsonProperty("warmup") Duration warmup,
            @JsonProperty("environment") Map<String, String> environment) {}

    /** The stock snapshot of a shop, recorded by the audit phase. */
    record AuditOutput(
            @JsonProperty("shopId") String shopId,
            @JsonProperty("books") StockSnapshotData snapshot) {}

    final Path path;

    @Nullable
    Header header;

    @Nullable
    AuditOutput auditOutput;
    /** Whether the script reached its teardown function. */
    boolean teardownReached;

    long offeredCount;
    long stormStartNanos = Long.MAX_VALUE;
    long stormEndNanos = Long.MIN_VALUE;
    long lastReadNanos = Long.MIN_VALUE;

    K6File(Path path) {
        this.path = path;
        new PointReader(path, /* readsRequestDetails= */ false).readPoints(Function.identity(), this::scanPoint);
        if (header == null && auditOutput == null) {
            throw new InvalidInputException(
                    path + " is not the JSON output of a load or an audit by one of LockBench's k6 scripts");
        }
    }

    private void scanPoint(Point point) {
        switch (point.metric()) {
            case "lockbench_setup" -> header = point.parseDetail(Header.class);
            case "lockbench_books" -> auditOutput = point.parseDetail(AuditOutput.class);
            case "lockbench_end" -> teardownReached = true;
            default -> {
                if (point.isOrder()) {
                    offeredCount++;
                    stormStartNanos = Math.min(stormStartNanos, point.computeStartNanos());
                    stormEndNanos = Math.max(stormEndNanos, point.endNanos());
                } else if (point.isRead()) {
                    lastReadNanos = Math.max(lastReadNanos, point.computeStartNanos());
                }
            }
        }
    }

    String getShopId() {
        return header != null ? header.shopId() : requireNonNull(auditOutput).shopId();
    }
}
