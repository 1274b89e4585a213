package io.lockbench.adapters;

import static java.util.Comparator.comparingInt;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Validates the options of a database URL. Errors quote no value, and no name that follows a password. */
final class UrlOptions {
    private UrlOptions() {}

    /**
     * Returns the values by canonical name.
     *
     * @param normalizer returns the driver's spelling, or empty to drop the option. It throws {@link InvalidInputException}
     *     with the rest of a sentence about the option.
     */
    static Map<String, String> parse(
            DatabaseEngine engine,
            List<ServerUrlParts.Option> query,
            Function<ServerUrlParts.Option, Optional<Map.Entry<String, String>>> normalizer) {
        Map<String, String> options = new LinkedHashMap<>();
        for (int index = 0; index < query.size(); index++) {
            ServerUrlParts.Option option = query.get(index);
            boolean followsPassword = options.keySet().stream()
                    .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains("password"));
            // A name after a password may be part of that password. Without '=', it may be arbitrary text.
            boolean quotable =
                    !followsPassword && option.value() != null && option.name().matches("[\\w.-]+");
            try {
                normalizer.apply(option).ifPresent(entry -> addOption(entry, options));
            } catch (InvalidInputException e) {
                throw new InvalidInputException("option %s of the %s URL %s%s"
                        .formatted(
                                quotable ? "'" + option.name() + "'" : index + 1,
                                engine.getDisplayName(),
                                e.getMessage(),
                                followsPassword ? " If it is part of a password, write '&' as %26." : ""));
            }
        }
        return options;
    }

    private static void addOption(Map.Entry<String, String> entry, Map<String, String> options) {
        String previous = options.put(entry.getKey(), entry.getValue());
        if (previous != null && !previous.equals(entry.getValue())) {
            throw new InvalidInputException("is given twice with different values.");
        }
    }

    /** Returns the value of {@code option}, which only a password may leave empty. */
    static String requireValue(ServerUrlParts.Option option, String canonicalName) {
        if (option.value() == null || (option.value().isEmpty() && !canonicalName.equals("password"))) {
            throw new InvalidInputException("has no value.");
        }
        return option.value();
    }

    static String resolveChoice(String value, List<String> choices) {
        return Names.findName(value, choices)
                .orElseThrow(() -> new InvalidInputException("must be one of " + String.join(", ", choices) + "."));
    }

    static String suggestName(String unknownName, Collection<String> knownNames) {
        String lowerCase = unknownName.toLowerCase(Locale.ROOT);
        LevenshteinDistance distance = new LevenshteinDistance(Math.clamp(unknownName.length() / 3, 1, 4));
        return knownNames.stream()
                .filter(name -> distance.apply(lowerCase, name.toLowerCase(Locale.ROOT)) >= 0)
                .min(comparingInt(name -> distance.apply(lowerCase, name.toLowerCase(Locale.ROOT))))
                .map("Did you mean '%s'?"::formatted)
                .orElse("Correct or remove it.");
    }
}
