package io.lockbench.adapters.scenario;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.workload.stock.shop.ShopDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Parses HTTP API request bodies, with the same rules as a scenario file. */
public final class RequestParser {
    private static final List<String> RUN_KEYS = List.of("scenario", "strategies", "set", "vary");

    private RequestParser() {}

    /** Parses the shop-related scenario keys and applies their defaults. */
    public static ShopDefinition parseShopRequest(byte[] body) {
        Node root = Yaml.parseFile("request", body);
        SettingsLayer requestLayer = SettingsLayer.of(SettingKeys.of(ShopDefinition.class), root.asMap("a shop"));
        return Binder.bindLayer(
                ShopDefinition.class,
                WorkloadRules.createEngineDefaults(requestLayer).withOverrides(requestLayer),
                root,
                new ScenarioFiles(null));
    }

    /** Parses a built-in scenario's name or an inline scenario, with overrides. No key can refer to a file. */
    public static Scenario parseRunRequest(byte[] body, Function<String, ScenarioSource> builtIn) {
        Node root = Yaml.parseFile("request", body);
        Map<String, Node> fields = new HashMap<>();
        root.asMap("a run").forEach((rawKey, node) -> {
            if (fields.put(node.withOrigin(() -> Names.resolveName("key", rawKey, RUN_KEYS)), node) != null) {
                throw node.createError(rawKey + " is given twice");
            }
        });
        Node emptyNode = new Node.Scalar(null, root.origin());
        Node scenario = fields.getOrDefault("scenario", emptyNode);
        ScenarioSource source = scenario instanceof Node.Mapping
                ? new ScenarioSource("custom", "", scenario, false)
                : builtIn.apply(scenario.asString("scenario"));
        Scenario resolved = source.resolveScenario(new Overrides(
                fields.getOrDefault("strategies", emptyNode).asList(),
                fields.getOrDefault("set", emptyNode).asMap("set"),
                fields.getOrDefault("vary", emptyNode).asMap("vary")));
        if (resolved.getWorkload().isUserCode()) {
            throw new InvalidInputException(
                    "the API runs only the stock workload, because it accepts no SQL, URL or command in a request. Use 'lockbench run'.");
        }
        return resolved;
    }
}
