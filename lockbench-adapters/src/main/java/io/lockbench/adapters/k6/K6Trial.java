package io.lockbench.adapters.k6;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.ErrorMessages;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.AuditEvidence;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.metrics.CpuUse;
import io.lockbench.domain.metrics.Evidence;
import io.lockbench.domain.metrics.Fairness;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.metrics.Measurement;
import io.lockbench.domain.metrics.ReadRecorder;
import io.lockbench.domain.metrics.TimelineRecorder;
import io.lockbench.domain.metrics.WriteRecorder;
import io.lockbench.domain.operation.ReadResult;
import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.Deployment;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderResult;
import io.lockbench.domain.workload.stock.StockAuditor;
import io.lockbench.domain.workload.stock.StockSnapshotData;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The output files of one shop: a single file, or its segments and its audit. The files are read a second time, once
 * the storm's start and end times are known.
 */
final class K6Trial {
    private record OrderResponse(
            @JsonProperty("id") long id,
            @JsonProperty("writer") int writer,
            @JsonProperty("outcome") @Nullable OrderResult outcome,
            @JsonProperty("error") @Nullable String error) {}

    /** {@code response} is null unless the point is an order that was sent. */
    private record DecodedPoint(Point point, @Nullable OrderResponse response) {
        static DecodedPoint decodePoint(Point point) {
            return new DecodedPoint(
                    point, point.isOrder() && !point.isDropped() ? point.parseDetail(OrderResponse.class) : null);
        }
    }

    private final List<K6File> loadFiles;
    private final StockSnapshotData snapshot;
    private final long stormStartNanos;
    private final long stormEndNanos;

    K6Trial(List<K6File> files) {
        this.loadFiles = files.stream().filter(file -> file.header != null).toList();
        Path firstPath = files.getFirst().path;
        loadFiles.stream().filter(file -> !file.teardownReached).findFirst().ifPresent(file -> {
            throw new InvalidInputException(
                    file.path
                            + " is not complete: k6 was stopped or failed. Remove the files of this trial to report the other trials.");
        });
        if (loadFiles.stream().allMatch(file -> file.offeredCount == 0)) {
            throw new InvalidInputException(
                    "the trial in " + firstPath + " has no orders: the output of its load is missing");
        }
        Segments.checkCoverage(loadFiles);
        if (loadFiles.stream()
                        .map(file -> requireNonNull(file.header))
                        .map(header -> List.of(header.script(), header.storm(), header.probe()))
                        .distinct()
                        .count()
                > 1) {
            throw new InvalidInputException(
                    "the segments of the trial in " + firstPath + " ran with different scripts or settings");
        }
        this.snapshot = files.stream()
                .flatMap(file -> Stream.ofNullable(file.auditOutput))
                .findFirst()
                .map(K6File.AuditOutput::snapshot)
                .orElseThrow(
                        () -> new InvalidInputException(
                                "the trial in " + firstPath
                                        + " has no audit. Run the script with PHASE=audit, and write its output to the same directory."));
        this.stormStartNanos =
                loadFiles.stream().mapToLong(file -> file.stormStartNanos).min().orElseThrow();
        this.stormEndNanos =
                loadFiles.stream().mapToLong(file -> file.stormEndNanos).max().orElseThrow();
    }

    K6File.Header getHeader() {
        return requireNonNull(loadFiles.getFirst().header);
    }

    Settings createSettings() {
        K6File.Header header = getHeader();
        long urlCount = loadFiles.stream()
                .map(file -> requireNonNull(file.header).url())
                .distinct()
                .count();
        Deployment deployment = new Deployment(
                Deployment.Via.HTTP, header.threads(), Math.clamp(Math.max(urlCount, header.instances()), 1, 8));
        return new Settings(
                new StockSpec(header.shop(), deployment),
                header.storm(),
                header.probe(),
                Duration.ZERO,
                List.of(),
                header.warmup(),
                null);
    }

    Instant getStartTime() {
        return Instant.EPOCH.plusNanos(stormStartNanos);
    }

    Trial measureTrial(String variant, int number) {
        Replay replay = new Replay();
        loadFiles.forEach(file -> new PointReader(file.path, /* readsRequestDetails= */ true)
                .readPoints(DecodedPoint::decodePoint, replay));
        K6File.Header header = getHeader();
        Fairness fairness = header.storm().toLoadSpec() instanceof LoadSpec.ClosedLoop
                ? Fairness.of(LongStream.concat(
                                replay.completedCountsByWriter.values().stream().mapToLong(Long::longValue),
                                LongStream.generate(() -> 0))
                        .limit(header.storm().getMaxInFlight())
                        .toArray())
                : null;
        Measurement measurement = new Measurement(
                replay.writes.toWrites(
                        loadFiles.stream().mapToLong(file -> file.offeredCount).sum(), fairness),
                replay.reads.toReads(),
                replay.idleReads.toReads(),
                replay.timeline.toTimeline());
        long lastReadNanos =
                loadFiles.stream().mapToLong(file -> file.lastReadNanos).max().orElseThrow();
        boolean probeCoversStorm = header.probe().rate() == 0
                || lastReadNanos + 1e9 / header.probe().rate() >= stormEndNanos;
        return new Trial(
                variant,
                number,
                probeCoversStorm ? null : new Invalidation.ProbeEndedEarly(),
                measurement,
                CpuUse.NONE,
                AuditEvidence.qualifyAudit(
                        StockAuditor.auditTrial(header.shop().stock(), replay.history, snapshot),
                        measurement.writes(),
                        createSettings().workload()),
                Evidence.NONE,
                null);
    }

    private final class Replay implements Consumer<DecodedPoint> {
        final TimelineRecorder timeline = new TimelineRecorder(stormStartNanos);
        final WriteRecorder writes = new WriteRecorder(stormStartNanos, timeline, List.of());
        final ReadRecorder reads = new ReadRecorder(timeline);
        final ReadRecorder idleReads = new ReadRecorder(new TimelineRecorder(stormStartNanos));
        final OrderHistory history = new OrderHistory(getHeader().shop().stock());
        final Map<Integer, Long> completedCountsByWriter = new HashMap<>();

        @Override
        public void accept(DecodedPoint decoded) {
            Point point = decoded.point();
            OrderResponse response = decoded.response();
            long startNanos = point.computeStartNanos();
            if (point.isOrder()) {
                OrderResult outcome = response == null ? OrderResult.of(Reason.DROPPED, null) : recordOrder(response);
                if (response != null) {
                    writes.recordInFlightInterval(/* operationIndex= */ 0, 1, startNanos, point.endNanos(), outcome);
                }
                writes.recordCompletion(/* operationIndex= */ 0, startNanos, point.endNanos(), outcome);
            } else if (point.isRead() && startNanos <= stormEndNanos) {
                ReadResult readResult = point.isDropped()
                        ? ReadResult.createFailed("dropped by k6, which had no idle VU")
                        : point.parseDetail(ReadResult.class);
                (startNanos < stormStartNanos ? idleReads : reads).recordRead(startNanos, point.endNanos(), readResult);
            }
        }

        private OrderResult recordOrder(OrderResponse response) {
            OrderResult outcome = response.outcome() != null
                    ? response.outcome()
                    : OrderResult.of(
                            Reason.NO_ANSWER,
                            response.error() == null ? null : ErrorMessages.parseMessage(response.error()));
            history.recordOrder(response.id(), 1, outcome);
            if (outcome.getStatus().isCompleted()) {
                completedCountsByWriter.merge(response.writer(), 1L, Long::sum);
            }
            return outcome;
        }
    }
}
