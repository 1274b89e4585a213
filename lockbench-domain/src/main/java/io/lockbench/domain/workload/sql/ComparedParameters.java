package io.lockbench.domain.workload.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.BitSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the parameters that a statement tests for equality with a column, or assigns to one. */
final class ComparedParameters {
    /** Matches {@code c = p}, {@code p = c} and {@code c IN (p, p)}, in the letters of {@link #toLetter}. */
    private static final Pattern COMPARISON =
            Pattern.compile("c(?:=|!=|<>)p(?=[ci,)]|$)|(?<=[c,(])p(?:=|!=|<>)c|ci\\([pv,]*+\\)");

    private ComparedParameters() {}

    /** Returns indexes into {@link SqlStatement#getParameterNames}. */
    static Set<Integer> findIndexes(SqlStatement statement) {
        String letters = statement.getSignificantTokens().stream()
                .map(ComparedParameters::toLetter)
                .collect(joining());
        BitSet comparedTokens = new BitSet();
        COMPARISON.matcher(letters).results().forEach(match -> comparedTokens.set(match.start(), match.end()));
        int[] tokenIndexes = IntStream.range(0, letters.length())
                .filter(index -> letters.charAt(index) == 'p')
                .toArray();
        return IntStream.range(0, tokenIndexes.length)
                .filter(index -> comparedTokens.get(tokenIndexes[index]))
                .boxed()
                .collect(toSet());
    }

    /** Returns p for a parameter, i for IN, c for any other name, v for a literal, or a symbol's first character. */
    private static String toLetter(SqlToken token) {
        return switch (token.kind()) {
            case PARAMETER -> "p";
            case SYMBOL -> token.text().substring(0, 1);
            case WORD, QUOTED_IDENTIFIER -> {
                if (token.matchesText("in")) {
                    yield "i";
                }
                yield Character.isDigit(token.text().charAt(0)) ? "v" : "c";
            }
            default -> "v";
        };
    }
}
