package io.lockbench.domain.explore;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.lockbench.domain.InvalidInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One schedule, as {@code --replay} takes it: {@code ABAB}, {@code 2:ABAB} or {@code 2:ABAB@variant}.
 *
 * @param actorSetNumber counts from 1
 * @param steps the name of the actor that starts each statement
 * @param variantName null for every variant
 */
public record Interleaving(
        int actorSetNumber, String steps, @Nullable String variantName) {
    private static final Pattern SYNTAX = Pattern.compile("(?:([1-9]\\d{0,5}):)?([A-Za-z]+)(?:@(.+))?");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Interleaving parse(String text) {
        Matcher match = SYNTAX.matcher(text.strip());
        if (!match.matches()) {
            throw new InvalidInputException(
                    "--replay takes a schedule as explore prints it, such as ABAB or 2:ABAB@variant, but got '%s'"
                            .formatted(text));
        }
        return new Interleaving(
                Integer.parseInt(requireNonNullElse(match.group(1), "1")),
                match.group(2).toUpperCase(Locale.ROOT),
                match.group(3));
    }

    public Interleaving withVariantName(@Nullable String name) {
        return new Interleaving(actorSetNumber, steps, name);
    }

    @JsonValue
    @Override
    public String toString() {
        return (actorSetNumber == 1 ? "" : actorSetNumber + ":")
                + steps
                + (variantName == null ? "" : "@" + variantName);
    }
}
