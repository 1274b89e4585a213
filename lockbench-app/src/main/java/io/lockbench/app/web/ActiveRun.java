package io.lockbench.app.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.report.ProgressFormatter;
import io.lockbench.adapters.report.SeriesStyle;
import io.lockbench.adapters.report.TimelineView;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.domain.application.ProgressListener;
import io.lockbench.domain.application.ProgressStep;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.metrics.Timeline;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that is queued or in progress. */
final class ActiveRun implements ProgressListener {
    final RunDirectory directory;
    final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

    private final Map<Variant, Supplier<Timeline>> latestTimelines = new HashMap<>();
    private Result partialResult;
    private @Nullable String stepDescription;
    private long estimatedEndNanos;

    /** The timeline of a variant's latest trial, which may be in progress. */
    @Schema(name = "Live")
    record LiveTimeline(
            @JsonProperty("look") SeriesStyle style,
            @JsonProperty("timeline") TimelineView timeline) {}

    ActiveRun(RunDirectory directory, Result initialResult) {
        this.directory = directory;
        this.partialResult = initialResult;
    }

    String getId() {
        return directory.path().getFileName().toString();
    }

    synchronized Result getPartialResult() {
        return partialResult;
    }

    synchronized RunView toView() {
        return stepDescription == null
                ? RunView.of(getId(), partialResult, RunView.Phase.QUEUED, null, null)
                : RunView.of(
                        getId(),
                        partialResult,
                        RunView.Phase.RUNNING,
                        stepDescription,
                        Math.max(0, (estimatedEndNanos - System.nanoTime()) / 1_000_000_000));
    }

    @Override
    public synchronized void onStepStarted(ProgressStep nextStep, Duration remainingTime) {
        stepDescription = ProgressFormatter.formatStep(nextStep);
        estimatedEndNanos = System.nanoTime() + remainingTime.toNanos();
    }

    @Override
    public synchronized void onStormStarted(Variant variant, Supplier<Timeline> timeline) {
        latestTimelines.put(variant, timeline);
    }

    synchronized List<LiveTimeline> getTimelines() {
        List<Variant> variants = partialResult.scenario().variants();
        List<SeriesStyle> styles = SeriesStyle.assignStyles(variants);
        return IntStream.range(0, variants.size())
                .boxed()
                .flatMap(index -> Stream.ofNullable(latestTimelines.get(variants.get(index)))
                        .map(timeline -> new LiveTimeline(styles.get(index), TimelineView.createLive(timeline.get()))))
                .toList();
    }

    @Override
    public synchronized void onTrialMeasured(Result result) {
        partialResult = result;
    }
}
