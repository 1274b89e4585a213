package io.lockbench.adapters.k6;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Trial;
import io.lockbench.domain.experiment.Variant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds one result from k6 output files. Files with the same shop id form one trial. */
final class K6Results {
    private static final String NOTE =
            "k6 sent this load. It times a request from its send, not from its scheduled start.";

    private K6Results() {}

    static Result readResult(List<Path> files) {
        List<K6Trial> k6Trials =
                files.stream().map(K6File::new).collect(groupingBy(K6File::getShopId)).values().stream()
                        .map(K6Trial::new)
                        .sorted(comparing(K6Trial::getStartTime))
                        .toList();
        boolean variesEngine = k6Trials.stream()
                        .map(k6Trial -> k6Trial.createSettings().getEngine())
                        .distinct()
                        .count()
                > 1;
        Map<Settings, Variant> variants = new LinkedHashMap<>();
        Map<String, String> environment = new LinkedHashMap<>();
        Map<String, Integer> trialCounts = new HashMap<>();
        List<Trial> trials = new ArrayList<>();
        for (K6Trial k6Trial : k6Trials) {
            Settings settings = k6Trial.createSettings();
            long sameNameCount = variants.keySet().stream()
                    .filter(other -> other.getSubjectName().equals(settings.getSubjectName())
                            && other.getEngine() == settings.getEngine())
                    .count();
            String name = variants.computeIfAbsent(
                            settings,
                            _ -> Variant.of(
                                    settings.getSubjectName() + (sameNameCount == 0 ? "" : " #" + (sameNameCount + 1)),
                                    variesEngine
                                            ? Map.of(
                                                    "database.engine",
                                                    settings.getEngine().getKey())
                                            : Map.of(),
                                    settings))
                    .getName();
            k6Trial.getHeader().environment().forEach(environment::putIfAbsent);
            trials.add(k6Trial.measureTrial(name, trialCounts.merge(name, 1, Integer::sum)));
        }
        String name = k6Trials.stream()
                .map(k6Trial -> k6Trial.getHeader().script())
                .distinct()
                .collect(joining("+", "k6-", ""));
        Scenario scenario = new Scenario(
                name,
                "",
                List.copyOf(variants.values()),
                Collections.max(trialCounts.values()),
                0,
                List.of(),
                List.of(),
                List.of(NOTE),
                List.of());

        return new Result(
                Result.FORMAT_VERSION,
                k6Trials.getFirst().getStartTime(),
                Result.State.FINISHED,
                null,
                scenario,
                environment,
                null,
                null,
                trials);
    }
}
