package io.lockbench.adapters.scenario;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.experiment.Scenario;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.fault.Fault;
import io.lockbench.domain.workload.service.ServiceCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Resolves a scenario's variants: lists the declared ones, applies the overrides, then expands the varied keys. */
final class VariantResolver {
    static final String VARIANT_KEY_PREFIX = "variants.";
    private static final String PARAMETER_KEY_PREFIX = "parameters.";

    private final ScenarioDocument fileDocument;
    private final ScenarioDocument overrideDocument;
    private final Overrides overrides;
    private final ScenarioFiles files;
    private final Consumer<String> notes;

    /**
     * {@code overrideDocument} contains the global overrides. Per-variant overrides are read from {@code overrides}.
     */
    VariantResolver(
            ScenarioDocument fileDocument,
            ScenarioDocument overrideDocument,
            Overrides overrides,
            ScenarioFiles files,
            Consumer<String> notes) {
        this.files = files;
        this.fileDocument = fileDocument;
        this.overrideDocument = overrideDocument;
        this.overrides = overrides;
        this.notes = notes;
    }

    List<Variant> resolveVariants() {
        SettingsLayer base = fileDocument.settings().withOverrides(overrideDocument.settings());
        List<VariantBuilder> builders = listDeclaredVariants(base).stream()
                .map(builder -> builder.withImpliedStrategy(base))
                .toList();
        checkVariantCount(builders.size(), builders.getFirst().source());
        builders = applyVariantOverrides(selectStrategies(builders, base));
        noteShadowedOverrides(builders);
        builders = expandVariedKeys(builders, base);
        Set<String> names = new HashSet<>();
        List<Variant> variants = new ArrayList<>();
        for (VariantBuilder builder : builders) {
            Variant variant = builder.buildVariant(base, files);
            Optional<Fault> inapplicableFault = variant.findInapplicableFault();
            if (inapplicableFault.isPresent() && variant.varied().containsKey("faults")) {
                continue;
            }
            if (inapplicableFault.isPresent()) {
                throw builder.source()
                        .createError("the fault %s does not apply to %s, which does not use Redis"
                                .formatted(
                                        Names.toExternalName(
                                                inapplicableFault.get().kind()),
                                        variant.getName()));
            }
            variants.add(variant);
            if (!names.add(variant.getName())) {
                throw builder.source().createError(variant.getName() + " is listed twice");
            }
            if (!variant.settings()
                    .workload()
                    .getName()
                    .equals(variants.getFirst().settings().workload().getName())) {
                throw builder.source()
                        .createError("all variants of a scenario must have the same workload: stock, service or sql");
            }
            if (variant.settings().workload().isStartedService()
                    != variants.getFirst().settings().workload().isStartedService()) {
                throw builder.source()
                        .createError("either all variants of a scenario have service.command, or none does");
            }
        }
        if (variants.isEmpty()) {
            throw fileDocument.source().createError("none of the faults applies to any of the strategies");
        }
        return variants;
    }

    /** A service or SQL workload that declares no variants has one default variant. */
    private List<VariantBuilder> listDeclaredVariants(SettingsLayer base) {
        if (overrideDocument.definesVariants() || fileDocument.definesVariants()) {
            return VariantBuilder.listVariants(overrideDocument.definesVariants() ? overrideDocument : fileDocument);
        }
        WorkloadRules.Kind workload = WorkloadRules.detectKind(base);
        return workload == WorkloadRules.Kind.STOCK
                ? VariantBuilder.listVariants(ScenarioDocument.DEFAULTS)
                : List.of(
                        new VariantBuilder(Names.toExternalName(workload), SettingsLayer.EMPTY, fileDocument.source()));
    }

    /** Applies keys of the form {@code variants.NAME.KEY}. */
    private List<VariantBuilder> applyVariantOverrides(List<VariantBuilder> declaredBuilders) {
        List<VariantBuilder> builders = new ArrayList<>(declaredBuilders);
        overrides.set().forEach((key, value) -> {
            if (!key.startsWith(VARIANT_KEY_PREFIX)) {
                return;
            }
            int index = IntStream.range(0, builders.size())
                    .filter(candidateIndex -> key.startsWith(
                            VARIANT_KEY_PREFIX + builders.get(candidateIndex).name() + "."))
                    .findFirst()
                    .orElseThrow(
                            () -> value.createError(key + " matches no variant; write variants.NAME.KEY with one of "
                                    + declaredBuilders.stream()
                                            .map(VariantBuilder::name)
                                            .collect(joining(", "))));
            VariantBuilder builder = builders.get(index);
            builders.set(
                    index,
                    builder.withOverrides(SettingsLayer.of(
                            key.substring(
                                    VARIANT_KEY_PREFIX.length() + builder.name().length() + 1),
                            value)));
        });
        return builders;
    }

    /** Keeps the variants of each selected strategy, and creates a default variant for a strategy that has none. */
    private List<VariantBuilder> selectStrategies(List<VariantBuilder> builders, SettingsLayer base) {
        if (overrides.strategies().isEmpty()) {
            return builders;
        }
        List<VariantBuilder> selectedBuilders = new ArrayList<>();
        for (Node strategy : overrides.strategies()) {
            VariantBuilder defaultBuilder = VariantBuilder.fromStrategy(strategy);
            List<VariantBuilder> matchingBuilders = builders.stream()
                    .filter(builder -> builder.buildVariant(base, files)
                            .settings()
                            .getSubjectName()
                            .equals(defaultBuilder.name()))
                    .toList();
            selectedBuilders.addAll(matchingBuilders.isEmpty() ? List.of(defaultBuilder) : matchingBuilders);
        }
        return selectedBuilders;
    }

    /**
     * Reports global overrides that a variant shadows. The variant's value takes precedence, so its name stays
     * accurate.
     */
    private void noteShadowedOverrides(List<VariantBuilder> builders) {
        overrideDocument.settings().values().forEach((key, value) -> {
            List<String> overridingVariants = builders.stream()
                    .filter(builder -> builder.variantLayer().overridesKey(key))
                    .map(VariantBuilder::name)
                    .toList();
            if (key.equals("strategy")
                    || overridingVariants.isEmpty()
                    || overrideDocument.settings().containsMapOf(key)) {
                return;
            }
            if (overridingVariants.size() == builders.size()) {
                throw value.createError(
                        "every variant overrides %s; set it for one variant with variants.NAME.%s".formatted(key, key));
            }
            notes.accept("%s was not changed for %s, because a variant's setting takes precedence."
                    .formatted(key, Formats.formatList(overridingVariants)));
        });
    }

    private List<VariantBuilder> expandVariedKeys(List<VariantBuilder> unexpandedBuilders, SettingsLayer base) {
        Map<String, Node> variedValues = collectVariedValues();
        List<VariantBuilder> builders = applyVariedValues(unexpandedBuilders, variedValues, SettingKeys::isSecret);
        if (variedValues.keySet().stream().noneMatch(key -> key.startsWith(PARAMETER_KEY_PREFIX))) {
            return builders;
        }
        // Only complete settings show whether a parameter is secret, and one variant's login makes it so for all.
        List<String> secretKeys = builders.stream()
                .flatMap(builder ->
                        builder.buildVariant(base, files).settings().workload().findSecretParameterNames().stream())
                .map(name -> PARAMETER_KEY_PREFIX + name + ".values")
                .distinct()
                .toList();
        return applyVariedValues(
                unexpandedBuilders,
                variedValues,
                key -> SettingKeys.isSecret(key)
                        || Names.findName(key, secretKeys).isPresent());
    }

    private Map<String, Node> collectVariedValues() {
        Map<String, Node> variedValues = SettingsLayer.flattenKeys(
                SettingKeys.SETTINGS,
                overrideDocument
                        .findRunValue("vary")
                        .or(() -> fileDocument.findRunValue("vary"))
                        .filter(node -> !node.isNoneKeyword())
                        .map(node -> node.asMap("vary"))
                        .orElse(Map.of()));
        // A key that is set by an override is no longer varied.
        variedValues.keySet().removeIf(overrideDocument.settings()::containsKey);
        variedValues.putAll(SettingsLayer.flattenKeys(SettingKeys.SETTINGS, overrides.vary()));
        return variedValues;
    }

    private List<VariantBuilder> applyVariedValues(
            List<VariantBuilder> unexpandedBuilders, Map<String, Node> variedValues, Predicate<String> isSecretKey) {
        List<VariantBuilder> builders = unexpandedBuilders;
        for (Map.Entry<String, Node> entry : variedValues.entrySet()) {
            String key = entry.getKey();
            List<Map.Entry<String, Node>> values = labelValues(key, entry.getValue(), isSecretKey.test(key));
            if (values.isEmpty() || overrideDocument.settings().containsKeyOrMember(key) || key.equals("strategy")) {
                throw entry.getValue()
                        .createError(
                                key.equals("strategy")
                                        ? "strategy cannot be varied; use --strategy A,B or the strategies key"
                                        : key + " is varied, so it needs a list of values and cannot also be set");
            }
            checkVariantCount((long) builders.size() * values.size(), entry.getValue());
            builders = builders.stream()
                    .flatMap(builder -> values.stream()
                            .map(value -> builder.withVariedValue(key, value.getKey(), value.getValue())))
                    .toList();
        }
        return builders;
    }

    /** Values that are too long for a variant's name are given as {@code {label: value}}. */
    private static List<Map.Entry<String, Node>> labelValues(String key, Node values, boolean isSecret) {
        if (values instanceof Node.Mapping labelled) {
            return List.copyOf(labelled.entries().entrySet());
        }
        List<Node> items = values.asList();
        NumberListCheck.checkItems(key, items);
        List<Map.Entry<String, Node>> labelledValues = new ArrayList<>();
        for (Node item : items) {
            // A label is printed and stored, so a secret value is labelled by its index.
            String text = item.asString(key);
            boolean hasSecret =
                    isSecret || (key.startsWith("service.env.") && ServiceCommand.hasSecretLiteral(key, text));
            labelledValues.add(Map.entry(hasSecret ? "value-" + (labelledValues.size() + 1) : text, item));
        }
        return List.copyOf(labelledValues);
    }

    private static void checkVariantCount(long variantCount, Node cause) {
        if (variantCount > Scenario.MAX_VARIANT_COUNT) {
            throw cause.createError("the scenario expands to %s variants; the maximum is %s"
                    .formatted(Formats.formatCount(variantCount), Scenario.MAX_VARIANT_COUNT));
        }
    }
}
