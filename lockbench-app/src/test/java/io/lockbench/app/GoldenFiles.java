package io.lockbench.app;

import io.lockbench.adapters.Json;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** Output files of version 0.1.0. They must never be edited. */
public final class GoldenFiles {
    public static final Path DIRECTORY = LaunchedProcess.CHECKOUT.resolve("lockbench-app/src/test/resources/format-1");

    private GoldenFiles() {}

    public static JsonNode readJson(String name) {
        return Json.MAPPER.readTree(DIRECTORY.resolve(name));
    }
}
