package io.lockbench.adapters.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.Json;
import io.lockbench.domain.analysis.RunAssessment;
import java.util.Base64;
import java.util.Map;

/**
 * Renders a self-contained HTML file. User-supplied text is embedded only as JSON, which the script inserts as text
 * nodes.
 */
final class HtmlReport {
    private HtmlReport() {}

    static String renderReport(RunAssessment assessment) {
        // Escape "<", so that the data cannot close the enclosing script element.
        String data = Json.MAPPER.writeValueAsString(ReportView.of(assessment)).replace("<", "\\u003c");
        return Assets.readResource("report.html")
                .formatted(Assets.getStylesheet(), data, Assets.getChartLibrary(), createImportMap());
    }

    /** Embeds each module as a data URL. A relative import cannot be resolved against one, so it becomes a bare name. */
    private static String createImportMap() {
        Map<String, String> modules = Assets.readModules();
        modules.replaceAll((_, source) -> "data:text/javascript;base64,"
                + Base64.getEncoder()
                        .encodeToString(source.replace(" from './", " from '").getBytes(UTF_8)));
        return Json.MAPPER.writeValueAsString(Map.of("imports", modules));
    }
}
