package io.lockbench.adapters.report;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Durations;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.load.LoadSpec;
import io.lockbench.domain.load.StormSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Describes the settings of a run in one line. */
final class SettingsFormatter {

    private SettingsFormatter() {}

    /** Describes the settings common to all variants. Settings that differ appear in the variant names. */
    static String describeCommonSettings(Scenario scenario) {
        List<Function<Settings, String>> formatters = new ArrayList<>();
        formatters.add(settings -> formatLoad(settings.storm()));
        formatters.add(settings -> {
            int operationCount = settings.workload().getMix().operations().size();
            return operationCount > 1 ? Formats.formatCount(operationCount, "operation") : "";
        });
        // A user's workload may have no products, in which case the count is the default of 1.
        formatters.add(settings ->
                settings.workload().isUserCode() && settings.getStock().products() == 1
                        ? ""
                        : Formats.formatCount(settings.getStock().products(), "product"));
        if (scenario.getWorkload().findPool().isPresent()) {
            formatters.add(settings -> settings.getHold().isZero()
                    ? "no hold"
                    : settings.workload().getHold() + " hold");
            formatters.add(settings ->
                    "pool of " + settings.workload().findPool().orElseThrow().size());
        }
        formatters.add(settings -> settings.probe().rate() == 0
                ? "no probe"
                : "probe at " + Formats.formatExact(settings.probe().rate()) + "/s");
        formatters.add(settings -> settings.workload()
                .findUrl()
                .map(url -> "on " + url)
                .orElse(
                        settings.workload().isStartedService()
                                ? "started by LockBench"
                                : "via " + Names.toExternalName(settings.getVia())));
        formatters.add(settings -> settings.getInstanceCount() == 1 ? "" : settings.getInstanceCount() + " instances");
        formatters.add(
                settings -> settings.latency().isZero() ? "" : Durations.format(settings.latency()) + " latency");
        formatters.add(settings -> settings.faults().stream()
                .map(fault -> "with " + Names.toExternalName(fault.kind()))
                .collect(joining(", ")));
        Stream<String> commonDescriptions = formatters.stream()
                .map(formatter -> scenario.variants().stream()
                        .map(Variant::settings)
                        .map(formatter)
                        .distinct()
                        .toList())
                .filter(values -> values.size() == 1 && !values.getFirst().isEmpty())
                .map(List::getFirst);
        return Stream.concat(commonDescriptions, Stream.of(Formats.formatCount(scenario.repeats(), "repeat")))
                .collect(joining(", "));
    }

    private static String formatLoad(StormSettings storm) {
        String duration = Durations.format(storm.getLength());
        return switch (storm.toLoadSpec()) {
            case LoadSpec.Burst(int orderCount) -> Formats.formatCount(orderCount, "order") + " at once";
            case LoadSpec.CountedLoop(int writerCount, long orderCount) ->
                "a closed loop of %s for %s"
                        .formatted(
                                Formats.formatCount(writerCount, "writer"), Formats.formatCount(orderCount, "order"));
            case LoadSpec.TimedLoop loop ->
                "a closed loop of %s for %s".formatted(Formats.formatCount(loop.writerCount(), "writer"), duration);
            case LoadSpec.OpenLoop loop ->
                storm.rate() != null
                        ? "an open loop at %s/s for %s".formatted(Formats.formatExact(storm.rate()), duration)
                        : "an open loop in %s for %s"
                                .formatted(Formats.formatCount(loop.stages().size(), "stage"), duration);
        };
    }
}
