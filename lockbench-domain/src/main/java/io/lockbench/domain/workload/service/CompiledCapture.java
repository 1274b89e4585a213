package io.lockbench.domain.workload.service;

import io.lockbench.domain.workload.mix.ValueColumn;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@link Capture} with the index of its variable. */
public final class CompiledCapture {
    private final String name;
    private final int variableIndex;
    private final Capture settings;
    private final @Nullable Pattern pattern;
    private volatile boolean hasMatched;

    CompiledCapture(String name, int variableIndex, Capture settings) {
        this.name = name;
        this.variableIndex = variableIndex;
        this.settings = settings;
        this.pattern = settings.regex() == null ? null : Pattern.compile(settings.regex());
    }

    /** Stores the captured value in {@code values}, and returns whether there was one. */
    boolean captureValue(ServiceResponse response, @Nullable Object[] values) {
        Object value = findValue(response);
        if (value == null) {
            return false;
        }
        values[variableIndex] = value;
        hasMatched = true;
        return true;
    }

    private @Nullable Object findValue(ServiceResponse response) {
        if (settings.header() != null) {
            return response.getHeaders(settings.header()).stream()
                    .map(this::extractValue)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        if (response.findBodyError() != null) {
            return null;
        }
        return settings.json() != null ? response.findValue(settings.json()) : extractValue(response.getText());
    }

    /** Returns the pattern's first group, or its whole match if it has no group. */
    private @Nullable Object extractValue(String text) {
        if (pattern == null) {
            return ValueColumn.parseValue(text);
        }
        Matcher matcher = pattern.matcher(text);
        String match = matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null;
        return match == null ? null : ValueColumn.parseValue(match);
    }

    /** Returns whether any response of this run has had a value. */
    public boolean hasMatched() {
        return hasMatched;
    }

    public String getName() {
        return name;
    }

    public Capture getSettings() {
        return settings;
    }
}
