package io.lockbench.adapters.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRootName;
import io.lockbench.domain.experiment.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A variant's line style in every chart. Variants that differ only in a varied setting share a color. */
@JsonRootName("Look")
public record SeriesStyle(
        @JsonProperty("name") String name,
        @JsonProperty("colour") int colorIndex,
        @JsonProperty("dash") int dashIndex) {
    private static final int COLOR_COUNT = 8;

    public static List<SeriesStyle> assignStyles(List<Variant> variants) {
        List<String> baseNames = variants.stream().map(Variant::base).distinct().toList();
        Map<Integer, Integer> countByColor = new HashMap<>();
        List<SeriesStyle> styles = new ArrayList<>();
        for (Variant variant : variants) {
            int colorIndex = (baseNames.size() == 1 ? styles.size() : baseNames.indexOf(variant.base())) % COLOR_COUNT;
            styles.add(new SeriesStyle(
                    variant.getName(), colorIndex, countByColor.merge(colorIndex, 1, Integer::sum) - 1));
        }
        return styles;
    }
}
