package io.lockbench.domain;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.commons.text.similarity.LongestCommonSubsequence;

/** Matches names in user input, ignoring case and separators, and suggests the closest match. */
public final class Names {
    private static final int MAX_LISTED_NAME_COUNT = 16;

    /** Computing the edit distance takes quadratic time, so only this many characters are compared. */
    private static final int MAX_COMPARED_LENGTH = 200;

    private static final ClassValue<Map<String, String>> EXTERNAL_NAMES = new ClassValue<>() {
        @Override
        protected Map<String, String> computeValue(Class<?> type) {
            return Stream.of(type.getDeclaredFields())
                    .filter(Field::isEnumConstant)
                    .collect(toMap(Field::getName, Names::readExternalName));
        }
    };

    private Names() {}

    public static Optional<String> findName(String input, Collection<String> knownNames) {
        String normalizedInput = normalizeName(input);
        return knownNames.contains(input)
                ? Optional.of(input)
                : knownNames.stream()
                        .filter(name -> normalizeName(name).equals(normalizedInput))
                        .findFirst();
    }

    /**
     * Returns the element of {@code knownNames} that matches {@code input}, or throws an "unknown {@code kind}" error.
     */
    public static String resolveName(String kind, String input, Collection<String> knownNames) {
        return findName(input, knownNames)
                .orElseThrow(() -> new InvalidInputException(
                        "unknown %s '%s'. %s".formatted(kind, input, formatSuggestion(input, knownNames))));
    }

    /** Returns the user-facing name of {@code constant}: {@code full-jitter} for {@code FULL_JITTER}. */
    public static String toExternalName(Enum<?> constant) {
        return requireNonNull(EXTERNAL_NAMES.get(constant.getDeclaringClass()).get(constant.name()));
    }

    private static String readExternalName(Field constant) {
        JsonProperty key = constant.getAnnotation(JsonProperty.class);
        return key != null
                ? key.value()
                : constant.getName().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns a sentence that names the closest of {@code knownNames}, or else lists them. */
    public static String formatSuggestion(String input, Collection<String> knownNames) {
        String normalizedInput = normalizeName(input.substring(0, Math.min(input.length(), MAX_COMPARED_LENGTH)));
        LevenshteinDistance distance = new LevenshteinDistance(Math.clamp(normalizedInput.length() / 3, 2, 4));
        return knownNames.stream()
                .filter(name -> distance.apply(normalizedInput, normalizeName(name)) >= 0)
                .min(comparing((String name) -> distance.apply(normalizedInput, normalizeName(name)))
                        // A transposition costs two edits, like two substitutions, but has a longer common subsequence.
                        .thenComparingInt(
                                name -> -new LongestCommonSubsequence().apply(normalizedInput, normalizeName(name))))
                .or(() -> knownNames.stream()
                        .filter(name -> normalizedInput.length() > 2
                                && normalizeName(name).contains(normalizedInput))
                        .findFirst())
                .map(name -> "Did you mean '" + name + "'?")
                .orElseGet(() -> "Choose from "
                        + knownNames.stream().limit(MAX_LISTED_NAME_COUNT).collect(joining(", "))
                        + (knownNames.size() > MAX_LISTED_NAME_COUNT ? " and others." : "."));
    }

    private static String normalizeName(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }
}
