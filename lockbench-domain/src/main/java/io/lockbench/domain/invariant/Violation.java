package io.lockbench.domain.invariant;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.stream.Stream;

/**
 * The violations of one rule: their count, in the rule's unit, and the first few examples.
 *
 * @param checkNames the user's checks that failed, if {@code rule} is {@link Rule#CHECKS_HOLD}
 * @param sameBeforeLoad whether those checks returned the same rows before the load
 */
public record Violation(
        @JsonProperty("rule") Rule rule,
        @JsonProperty("count") long count,
        @JsonProperty("witnesses") List<Counterexample> counterexamples,

        @JsonProperty("checks") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> checkNames,

        @JsonProperty("sameBeforeLoad")
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonSetter(nulls = Nulls.AS_EMPTY)
        boolean sameBeforeLoad) {
    public static final int MAX_COUNTEREXAMPLE_COUNT = 3;

    public Violation {
        checkNames = requireNonNullElse(checkNames, List.of());
    }

    public Violation(Rule rule, long count, List<Counterexample> counterexamples) {
        this(rule, count, counterexamples, List.of(), /* sameBeforeLoad= */ false);
    }

    public Violation plus(Violation other) {
        return new Violation(
                rule,
                count + other.count,
                Stream.concat(counterexamples.stream(), other.counterexamples.stream())
                        .distinct()
                        .limit(MAX_COUNTEREXAMPLE_COUNT)
                        .toList(),
                Stream.concat(checkNames.stream(), other.checkNames.stream())
                        .distinct()
                        .toList(),
                sameBeforeLoad && other.sameBeforeLoad);
    }
}
