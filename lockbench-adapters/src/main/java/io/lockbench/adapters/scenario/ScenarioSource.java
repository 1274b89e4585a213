package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.Interleaving;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed scenario, before overrides are applied.
 *
 * @param argument the {@code lockbench run} argument that selects this scenario, or empty for an API request
 */
public record ScenarioSource(String name, String argument, Node root, boolean builtIn) {
    public static ScenarioSource ofBuiltIn(String name, String yaml) {
        return new ScenarioSource(name, name, Yaml.parseFile(name, yaml.getBytes(UTF_8)), true);
    }

    public static ScenarioSource readFile(Path file) {
        try (InputStream text = Files.newInputStream(file)) {
            Node root = Yaml.parseFile(file.toString(), text.readNBytes(Yaml.MAX_BYTES + 1));
            if (root.isEmpty()) {
                throw new InvalidInputException(
                        file + " is empty. 'lockbench show bleed' prints a scenario to start from.");
            }
            return new ScenarioSource(
                    file.getFileName().toString().replaceFirst("(?i)\\.(ya?ml|json)$", ""),
                    (file.getParent() == null && !file.toString().contains(".") ? "./" : "") + file,
                    root,
                    false);
        } catch (IOException e) {
            throw new InvalidInputException(
                    "cannot read " + file + ": " + (Files.exists(file) ? e.getMessage() : "no such file"));
        }
    }

    /** Returns the scenario's question without resolving its variants. */
    public String getQuestion() {
        return ScenarioDocument.parseFile(root)
                .findRunValue("question")
                .map(node -> node.asString("question").strip())
                .orElse("");
    }

    /** Applies the defaults and {@code overrides}. Throws {@link InvalidInputException} if the result is invalid. */
    public Scenario resolveScenario(Overrides overrides) {
        return retainExpectations(resolveForBothMethods(overrides), Expectation::appliesToRun, "apply only to explore");
    }

    /** As {@link #resolveScenario}, for an exploration. With {@code replay}, it has only the variant of that schedule. */
    public Scenario resolveExploration(Overrides overrides, @Nullable Interleaving replay) {
        Scenario scenario = retainExpectations(
                resolveForBothMethods(overrides), Expectation::appliesToExploration, "apply only to run");
        if (scenario.anyVariantMatches(settings -> settings.workload()
                .limitsConcurrencyBelow(settings.getExploreOrDefault().getActorCount()))) {
            scenario = scenario.withNote(
                    "pool.size and admission.limit do not apply: each actor has its own connection, as on separate instances.");
        }
        List<String> command = scenario.command().isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("lockbench", "explore"),
                                scenario.command().stream().skip(2))
                        .toList();
        if (replay == null) {
            return scenario.withCommand(command);
        }
        List<String> names = scenario.variants().stream().map(Variant::getName).toList();
        List<String> replayedNames = replay.variantName() == null
                ? names
                : List.of(Names.resolveName("variant in --replay", replay.variantName(), names));
        return retainExpectations(
                        scenario,
                        expectation ->
                                expectation.appliesToRun() && replayedNames.containsAll(expectation.getVariantNames()),
                        "do not apply to this schedule")
                .withVariants(scenario.variants().stream()
                        .filter(variant -> replayedNames.contains(variant.getName()))
                        .toList())
                .withCommand(command);
    }

    private Scenario resolveForBothMethods(Overrides overrides) {
        ScenarioFiles files = new ScenarioFiles(
                builtIn || argument.isEmpty() ? null : Path.of(argument).resolveSibling(""));
        // The SQL in a user's file may be valid only on the engine that the overrides select.
        Overrides baseOverrides = builtIn ? Overrides.NONE : overrides.retainEngine();
        Scenario original = new ScenarioResolver(this, baseOverrides, files).resolveScenario();
        if (overrides.equals(Overrides.NONE)) {
            return original;
        }
        return new ScenarioResolver(this, overrides, files).resolveWithOverrides(original);
    }

    private static Scenario retainExpectations(Scenario scenario, Predicate<Expectation> applies, String reason) {
        List<String> retained = Expectation.parseAll(scenario).stream()
                .filter(applies)
                .map(Expectation::getExpression)
                .toList();
        int skippedCount = scenario.expect().size() - retained.size();
        return skippedCount == 0
                ? scenario
                : scenario.withExpectations(retained)
                        .withNote("Skipped the expectations that %s: %s of %s."
                                .formatted(
                                        reason, skippedCount, scenario.expect().size()));
    }
}
