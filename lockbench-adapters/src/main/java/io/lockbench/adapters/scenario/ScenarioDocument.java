package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.Resources;
import io.lockbench.domain.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A scenario file or a set of overrides, split into run-level keys and settings. */
record ScenarioDocument(Map<String, Node> runKeys, SettingsLayer settings, Node source) {
    static final String EXTENSION_PREFIX = "x-";

    private static final List<String> RUN_KEYS =
            List.of("question", "strategies", "variants", "vary", "repeats", "seed", "expect", "limits");

    static final ScenarioDocument DEFAULTS = of(Yaml.parseFile(
            "defaults",
            Resources.readText(ScenarioDocument.class, "defaults.yaml").getBytes(UTF_8)));

    /** Ignores the {@code x-} keys that exist only to define anchors. */
    static ScenarioDocument parseFile(Node root) {
        Map<String, Node> fields = new LinkedHashMap<>(root.asMap("a scenario"));
        fields.keySet().removeIf(key -> key.startsWith(EXTENSION_PREFIX));
        return of(new Node.Mapping(fields, root.origin()));
    }

    static ScenarioDocument of(Node source) {
        Map<String, Node> runKeys = new HashMap<>();
        Map<String, Node> settings = new LinkedHashMap<>();
        List<String> knownKeys = Stream.concat(RUN_KEYS.stream(), SettingKeys.SETTINGS.listKeys().stream())
                .toList();
        source.asMap("a scenario").forEach((rawKey, node) -> {
            String key =
                    rawKey.contains(".") ? rawKey : node.withOrigin(() -> Names.resolveName("key", rawKey, knownKeys));
            if ((RUN_KEYS.contains(key) ? runKeys : settings).put(key, node) != null) {
                throw node.createError(key + " is given twice");
            }
        });
        ScenarioDocument document =
                new ScenarioDocument(runKeys, SettingsLayer.of(SettingKeys.SETTINGS, settings), source);
        document.findRunValue("strategies").ifPresent(strategies -> {
            if (runKeys.containsKey("variants") || document.settings.hasValue("strategy")) {
                throw strategies.createError(
                        "strategies cannot be combined with variants or strategy; make each strategy a variant");
            }
        });
        return document;
    }

    Optional<Node> findRunValue(String key) {
        return Optional.ofNullable(runKeys.get(key));
    }

    boolean definesVariants() {
        return runKeys.containsKey("strategies") || runKeys.containsKey("variants") || settings.hasValue("strategy");
    }
}
