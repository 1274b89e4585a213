package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.InvalidSettingException;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Resolves a scenario, including its expectations and limits, from its file and a caller's overrides. */
final class ScenarioResolver {

    private static final double DEFAULT_INITIAL_RATE = 50;
    private static final Pattern READ_COLUMN = Pattern.compile("(?i)read|bleed|stalled");

    private final ScenarioSource source;
    private final Overrides overrides;
    private final ScenarioFiles files;
    private final ScenarioDocument fileDocument;
    private final ScenarioDocument overrideDocument;

    private final List<String> notes = new ArrayList<>();

    ScenarioResolver(ScenarioSource source, Overrides overrides, ScenarioFiles files) {
        this.files = files;
        Map<String, Node> globalOverrides = new LinkedHashMap<>(overrides.set());
        globalOverrides.keySet().removeIf(key -> key.startsWith(VariantResolver.VARIANT_KEY_PREFIX));
        this.source = source;
        this.overrides = overrides;
        this.fileDocument = ScenarioDocument.parseFile(source.root());
        this.overrideDocument = ScenarioDocument.of(new Node.Mapping(globalOverrides, "overrides"));
    }

    Scenario resolveScenario() {
        List<Variant> variants = resolveVariants();
        List<String> expressions = readExpectations(findValue("expect"), variants);
        return createScenario(markExpectedViolations(variants, expressions), expressions);
    }

    /**
     * Marks the variants that are expected to violate an invariant, so that the violation is not reported as a failure.
     */
    private static List<Variant> markExpectedViolations(List<Variant> variants, List<String> expressions) {
        List<Expectation> expectations = expressions.stream()
                .map(expression -> new Expectation(expression, getVariantNames(variants)))
                .toList();
        return variants.stream()
                .map(variant ->
                        expectations.stream().anyMatch(expectation -> expectation.expectsViolationBy(variant.getName()))
                                ? variant.withExpectedViolation()
                                : variant)
                .toList();
    }

    /** Resolves the scenario with the overrides, omitting the expectations of {@code original} that no longer apply. */
    Scenario resolveWithOverrides(Scenario original) {
        if (overrideDocument.findRunValue("expect").isPresent()) {
            return resolveScenario();
        }
        List<Variant> variants = resolveVariants().stream()
                .map(variant -> original.variants().stream()
                                .anyMatch(originalVariant ->
                                        !originalVariant.isDeclaredSafe() && variant.isDerivedFrom(originalVariant))
                        ? variant.withExpectedViolation()
                        : variant)
                .toList();
        boolean changed = !resolveLimits().isEmpty()
                || !variants.equals(original.variants())
                || resolveRepeats() != original.repeats()
                || resolveSeed() != original.seed();
        if (source.builtIn() && changed && !original.expect().isEmpty()) {
            notes.add("The scenario's expectations were skipped, because its strategies or settings were changed.");
            return createScenario(markExpectedFailures(variants, original), List.of());
        }
        List<String> retainedExpressions = new ArrayList<>();
        for (String expression : original.expect()) {
            if (getVariantNames(variants)
                    .containsAll(new Expectation(expression, getVariantNames(original.variants())).getVariantNames())) {
                retainedExpressions.add(expression);
            } else {
                notes.add(
                        "This expectation was skipped, because it refers to a variant that was not run: " + expression);
            }
        }
        return createScenario(variants, retainedExpressions);
    }

    /** Keeps the failures that {@code original} declares, for a run that skips its expectations. */
    private static List<Variant> markExpectedFailures(List<Variant> variants, Scenario original) {
        List<Expectation> expectations = Expectation.parseAll(original);
        List<Variant> failingVariants = original.variants().stream()
                .filter(variant -> variant.settings().workload().isUserCode()
                        && expectations.stream()
                                .anyMatch(expectation -> expectation.expectsFailuresOf(variant.getName())))
                .toList();
        return variants.stream()
                .map(variant -> failingVariants.stream().anyMatch(variant::isDerivedFrom)
                        ? variant.withExpectedFailures()
                        : variant)
                .toList();
    }

    private Scenario createScenario(List<Variant> variants, List<String> expressions) {
        String question = findValue("question")
                .map(node ->
                        node.asString("question").replaceAll("(?U)\\s+", " ").strip())
                .orElse("");
        int repeats = resolveRepeats();
        long seed = resolveSeed();
        List<String> limits = resolveLimits();
        if (!limits.isEmpty() && !expressions.isEmpty()) {
            notes.add("The expectations were skipped, because a capacity search changes storm.rate.");
        }
        List<Variant> initialVariants = limits.isEmpty()
                ? variants
                : variants.stream()
                        .map(variant -> applyInitialRate(variant, limits))
                        .toList();
        boolean hasSecretParameter = variants.stream()
                .anyMatch(variant -> !variant.settings()
                        .workload()
                        .findSecretParameterNames()
                        .isEmpty());
        List<String> command = source.argument().isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("lockbench", "run", source.argument()),
                                overrides.toArguments(hasSecretParameter).stream())
                        .toList();
        return new Scenario(
                source.name(),
                question,
                initialVariants,
                repeats,
                seed,
                limits.isEmpty() ? expressions : List.of(),
                limits,
                List.copyOf(notes),
                command);
    }

    private List<String> resolveLimits() {
        return findValue("limits").filter(node -> !node.isNoneKeyword()).map(Node::asList).orElse(List.of()).stream()
                .map(node -> {
                    String limit = node.asString("a limit").strip();
                    node.withOrigin(() -> Expectation.parseLimit(limit));
                    return limit;
                })
                .toList();
    }

    private Variant applyInitialRate(Variant variant, List<String> limits) {
        Node limitsNode = findValue("limits").orElseThrow();
        if (variant.varied().containsKey(Variant.RATE)) {
            throw limitsNode.createError(
                    "storm.rate cannot be varied in a capacity search. Set the initial rate with --set storm.rate=N");
        }
        if (variant.settings().probe().rate() == 0 && limits.stream().anyMatch(READ_COLUMN.asPredicate())) {
            throw limitsNode.createError(
                    "a limit on reads needs a probe, but probe.rate is 0 for %s".formatted(variant.getName()));
        }
        return variant.withRate(requireNonNullElse(variant.settings().storm().rate(), DEFAULT_INITIAL_RATE));
    }

    private int resolveRepeats() {
        Node node = findValue("repeats").orElseThrow();
        int repeats = ScalarType.INTEGER.parseNode("repeats", node);
        node.runCheck(() -> InvalidSettingException.checkRange("repeats", repeats, 1, 100));
        return repeats;
    }

    private long resolveSeed() {
        return ScalarType.LONG.parseNode("seed", findValue("seed").orElseThrow());
    }

    private Optional<Node> findValue(String key) {
        return overrideDocument
                .findRunValue(key)
                .or(() -> fileDocument.findRunValue(key))
                .or(() -> ScenarioDocument.DEFAULTS.findRunValue(key));
    }

    private static List<String> readExpectations(Optional<Node> expect, List<Variant> variants) {
        List<String> expressions = new ArrayList<>();
        for (Node node :
                expect.filter(list -> !list.isNoneKeyword()).map(Node::asList).orElse(List.of())) {
            String expression = node.asString("an expectation").strip();
            node.withOrigin(() -> new Expectation(expression, getVariantNames(variants)));
            expressions.add(expression);
        }
        return expressions;
    }

    private static List<String> getVariantNames(List<Variant> variants) {
        return variants.stream().map(Variant::getName).toList();
    }

    private List<Variant> resolveVariants() {
        return new VariantResolver(fileDocument, overrideDocument, overrides, files, notes::add).resolveVariants();
    }
}
