package io.lockbench.adapters.report;

import static java.util.stream.Collectors.toMap;

import io.lockbench.adapters.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The scripts and stylesheets that render a report, in report.html or in the web UI. */
public final class Assets {
    private static final String UPLOT_RESOURCE_PATH = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private static final List<String> MODULE_NAMES = List.of(
            "annotations",
            "bars",
            "curves",
            "dom",
            "lanes",
            "plot",
            "report",
            "series",
            "standalone",
            "tables",
            "terms",
            "timeline");

    private Assets() {}

    public static String getChartLibrary() {
        return readResource(UPLOT_RESOURCE_PATH + "uPlot.iife.min.js");
    }

    /** Returns the source of each ES module, by its file name. */
    public static Map<String, String> readModules() {
        return MODULE_NAMES.stream()
                .collect(toMap(
                        name -> name + ".js", name -> readResource(name + ".js"), (first, _) -> first, TreeMap::new));
    }

    public static String getStylesheet() {
        return readResource(UPLOT_RESOURCE_PATH + "uPlot.min.css") + readResource("report.css");
    }

    static String readResource(String name) {
        return Resources.readText(Assets.class, name);
    }
}
