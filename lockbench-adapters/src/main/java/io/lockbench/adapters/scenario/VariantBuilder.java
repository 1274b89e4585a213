package io.lockbench.adapters.scenario;

import static java.util.Objects.requireNonNull;

import io.lockbench.adapters.SettingsDocument;
import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Expectation;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.experiment.Variant;
import io.lockbench.domain.explore.ActorFactory;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A variant's name and overrides, before they are merged with the scenario's settings.
 *
 * @param variedLabels the label of this variant's value for each varied key
 */
record VariantBuilder(String name, Map<String, String> variedLabels, SettingsLayer variantLayer, Node source) {
    private static final int MAX_NAME_LENGTH = 60;

    VariantBuilder(String name, SettingsLayer variantLayer, Node source) {
        this(name, Map.of(), variantLayer, source);
    }

    /**
     * Returns the variants that {@code document} declares with {@code variants}, {@code strategies} or
     * {@code strategy}.
     */
    static List<VariantBuilder> listVariants(ScenarioDocument document) {
        Optional<Node> variants = document.findRunValue("variants");
        Node list = variants.or(() -> document.findRunValue("strategies"))
                .orElseGet(() -> requireNonNull(document.settings().values().get("strategy")));
        List<VariantBuilder> builders = variants.isPresent()
                ? list.asMap("variants").entrySet().stream()
                        .map(entry -> fromNamedOverrides(entry.getKey(), entry.getValue()))
                        .toList()
                : list.asList().stream().map(VariantBuilder::fromStrategy).toList();
        if (builders.isEmpty()) {
            throw list.createError("at least one strategy or variant is required");
        }
        return builders;
    }

    static VariantBuilder fromStrategy(Node strategy) {
        String rawName = strategy.asString("a strategy");
        return new VariantBuilder(
                strategy.withOrigin(() -> Strategies.findByName(rawName).name()),
                SettingsLayer.of("strategy", strategy),
                strategy);
    }

    private static VariantBuilder fromNamedOverrides(String name, Node overrides) {
        if (name.isBlank()
                || name.length() > MAX_NAME_LENGTH
                || name.chars().anyMatch(Character::isISOControl)
                || name.equals(Expectation.EVERY_VARIANT)) {
            throw overrides.createError(
                    "a variant name must have 1 to %s characters and no control character, and must not be '%s'"
                            .formatted(MAX_NAME_LENGTH, Expectation.EVERY_VARIANT));
        }
        return new VariantBuilder(
                name, SettingsLayer.of(SettingKeys.SETTINGS, overrides.asMap("variant " + name)), overrides);
    }

    /**
     * Defaults {@code strategy} to the variant's name if that is a strategy name. Applies only to the stock workload.
     */
    VariantBuilder withImpliedStrategy(SettingsLayer base) {
        return Names.findName(name, Strategies.listNames())
                .filter(_ -> WorkloadRules.detectKind(base.withOverrides(variantLayer)) == WorkloadRules.Kind.STOCK)
                .map(strategy -> new VariantBuilder(
                        name,
                        SettingsLayer.of("strategy", new Node.Scalar(strategy, source.origin()))
                                .withOverrides(variantLayer),
                        source))
                .orElse(this);
    }

    VariantBuilder withOverrides(SettingsLayer overrides) {
        return new VariantBuilder(name, variedLabels, variantLayer.withOverrides(overrides), source);
    }

    /** Returns a copy with {@code key} set to {@code value}. {@code label} becomes part of the variant's name. */
    VariantBuilder withVariedValue(String key, String label, Node value) {
        if (variantLayer.containsKeyOrMember(key)) {
            throw value.createError("%s cannot be varied, because variant %s sets it".formatted(key, name));
        }
        Map<String, String> extendedLabels = new LinkedHashMap<>(variedLabels);
        extendedLabels.put(key, label);
        return new VariantBuilder(
                name, extendedLabels, variantLayer.withOverrides(SettingsLayer.of(key, value)), source);
    }

    /** Builds the variant by applying its overrides to {@code base}, the user's scenario-wide settings. */
    Variant buildVariant(SettingsLayer base, ScenarioFiles files) {
        SettingsLayer userSettings = base.withOverrides(variantLayer);
        if (WorkloadRules.detectKind(userSettings) == WorkloadRules.Kind.STOCK && !userSettings.hasValue("strategy")) {
            throw source.createError("variant %s needs a strategy, as in {strategy: PESSIMISTIC}".formatted(name));
        }
        ServiceTextChecks.checkLayer(userSettings);
        SqlChecks.checkLayer(userSettings);
        Settings settings = Binder.bindLayer(
                        SettingsDocument.class, WorkloadRules.withDefaults(userSettings), source, files)
                .toSettings();
        settings.workload().validateReferences(settings.storm());
        if (settings.explore() != null) {
            new ActorFactory(settings.workload())
                    .createListedActors(settings.explore().actors());
        }
        return Variant.of(name, variedLabels, settings);
    }
}
