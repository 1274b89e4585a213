package io.lockbench.adapters.report;

import io.lockbench.adapters.Json;
import io.lockbench.domain.analysis.Comparison;
import io.lockbench.domain.analysis.VariantOutcome;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Variant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Lists what differs between the setups of two runs. */
final class SettingDifferences {
    private static final int MAX_DIFFERENCE_COUNT = 20;

    private SettingDifferences() {}

    /** Describes the differences in environment and settings, deduplicated across variants. */
    static List<String> describeDifferences(Comparison comparison) {
        Set<String> differences = new LinkedHashSet<>();
        Result base = comparison.baseline().result();
        Result current = comparison.candidate().result();
        collectDifferences(
                "machine or server",
                "",
                Json.MAPPER.valueToTree(base.environment()),
                Json.MAPPER.valueToTree(current.environment()),
                differences);
        collectDifferences(
                "setting",
                "seed",
                Json.MAPPER.valueToTree(base.scenario().seed()),
                Json.MAPPER.valueToTree(current.scenario().seed()),
                differences);
        collectDifferences(
                "setting",
                "limits",
                Json.MAPPER.valueToTree(base.scenario().limits()),
                Json.MAPPER.valueToTree(current.scenario().limits()),
                differences);
        for (Comparison.Row row : comparison.rows()) {
            collectDifferences(
                    "setting", "", toSettingsTree(row.baseline()), toSettingsTree(row.candidate()), differences);
        }
        if (differences.size() > MAX_DIFFERENCE_COUNT) {
            return Stream.concat(
                            differences.stream().limit(MAX_DIFFERENCE_COUNT),
                            Stream.of(
                                    differences.size() - MAX_DIFFERENCE_COUNT + " more differ; see each result.json."))
                    .toList();
        }
        return differences.isEmpty() ? List.of("The settings and the machine are the same.") : List.copyOf(differences);
    }

    private static void collectDifferences(
            String category, String key, JsonNode base, JsonNode current, Set<String> differences) {
        if (base.isObject() && current.isObject()) {
            Stream.concat(base.propertyNames().stream(), current.propertyNames().stream())
                    .forEach(name -> collectDifferences(
                            category,
                            (key.isEmpty() ? "" : key + ".") + name,
                            base.path(name),
                            current.path(name),
                            differences));
        } else if (!base.equals(current)) {
            differences.add("The %s differs: %s was %s, and is %s."
                    .formatted(category, key, formatJsonValue(base), formatJsonValue(current)));
        }
    }

    private static JsonNode toSettingsTree(VariantOutcome outcome) {
        Variant variant = outcome.row().getVariant();
        // The rate of a search is its result, not a setting.
        return Json.MAPPER.valueToTree((outcome.capacity() == null ? variant : variant.withRate(1)).settings());
    }

    private static String formatJsonValue(JsonNode value) {
        return value.isMissingNode() ? "not set" : value.isValueNode() ? value.asString() : value.toString();
    }
}
