package io.lockbench.app.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lockbench.adapters.SettingsDocument;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.Traits;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Lists the built-in scenarios and the strategies. */
@Tag(name = "catalogue-controller")
@RestController
@RequestMapping("/api")
class CatalogController {
    private static final String HOLD_BEFORE_STOCK_CAVEAT =
            "Runs the hold before the stock is secured, so it may charge a card and then answer \"sold out\".";

    /** A built-in scenario, with the settings of its first variant. */
    record ScenarioView(
            @JsonProperty("name") String name,
            @JsonProperty("question") String question,
            @JsonProperty("yaml") String yaml,
            @JsonProperty("strategies") List<String> strategies,
            @JsonProperty("repeats") int repeats,
            @JsonProperty("settings") SettingsDocument settings) {}

    /** A strategy and its declared guarantees. {@code caveat} explains {@code traits.holdsBeforeSecuringStock}. */
    record StrategyView(
            @JsonProperty("name") String name,
            @JsonProperty("summary") String summary,
            @JsonProperty("traits") Traits traits,
            @JsonProperty("caveat") @Nullable String caveat) {}

    @Operation(operationId = "scenarios", summary = "List the built-in scenarios that the API can run")
    @GetMapping("/scenarios")
    List<ScenarioView> listScenarios() {
        return BuiltInScenarios.NAMES.stream()
                .map(name -> BuiltInScenarios.getSource(name).resolveScenario(Overrides.NONE))
                .filter(scenario -> !scenario.getWorkload().isUserCode())
                .map(scenario -> new ScenarioView(
                        scenario.name(),
                        scenario.question(),
                        BuiltInScenarios.readYaml(scenario.name()),
                        scenario.variants().stream()
                                .map(variant -> variant.settings().getSubjectName())
                                .distinct()
                                .toList(),
                        scenario.repeats(),
                        SettingsDocument.fromSettings(
                                scenario.variants().getFirst().settings())))
                .toList();
    }

    @Operation(operationId = "strategies", summary = "List the strategies")
    @GetMapping("/strategies")
    List<StrategyView> listStrategies() {
        return Strategies.listNames().stream()
                .map(Strategies::findByName)
                .map(type -> new StrategyView(
                        type.name(),
                        type.summary(),
                        type.traits(),
                        type.traits().holdsBeforeSecuringStock() ? HOLD_BEFORE_STOCK_CAVEAT : null))
                .toList();
    }
}
