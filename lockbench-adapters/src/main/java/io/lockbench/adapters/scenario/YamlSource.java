package io.lockbench.adapters.scenario;

import io.lockbench.adapters.scenario.ScalarSyntax.Separator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/** The source text of a YAML document, for details that parser events omit. The parser's indexes count code points. */
final class YamlSource {
    private static final Pattern INVISIBLE_SEPARATOR =
            Pattern.compile("^[ \\t-]*+" + Typography.INVISIBLE + "|:" + Typography.INVISIBLE);

    private final String text;
    private final int[] codePoints;

    YamlSource(String text) {
        this.text = text;
        this.codePoints = text.codePoints().toArray();
    }

    ScalarSyntax getSyntax(ScalarEvent scalar, Separator separator) {
        int start = getIndex(scalar.getStartMark());
        int end = getIndex(scalar.getEndMark());
        // The first line of a > block is its header.
        List<String> lines = new String(codePoints, start, end - start)
                .lines()
                .skip(scalar.isFolded() ? 1 : 0)
                .toList();
        return new ScalarSyntax(
                scalar.isPlain(),
                separator,
                scalar.isPlain() ? getComment(end) : "",
                lines.size() > 1 && !scalar.isLiteral() ? lines : List.of());
    }

    /** For an item of a flow list, other than the first. */
    Separator getSeparatorBefore(Event item) {
        return getCodePoint(getIndex(item.getStartMark()) - 1) == ',' ? Separator.COMMA : Separator.COMMA_AND_SPACE;
    }

    boolean isFollowedByColon(Event key) {
        return getCodePoint(skipWhitespace(getIndex(key.getEndMark()))) == ':';
    }

    /** Returns a line by its number, from 1, or an empty string past the end. */
    String getLine(int lineNumber) {
        return text.lines().skip(Math.max(0, lineNumber - 1)).findFirst().orElse("");
    }

    /** Returns the number of the first line that contains {@code codePoint}. */
    int findLineNumber(int codePoint) {
        return (int) text.lines().takeWhile(line -> line.indexOf(codePoint) < 0).count() + 1;
    }

    /** Returns the number of the first line up to {@code lastLineNumber} that has a no-break space as YAML syntax. */
    Optional<Integer> findInvisibleSeparator(int lastLineNumber) {
        List<String> lines = text.lines().limit(lastLineNumber).toList();
        for (int index = 0; index < lines.size(); index++) {
            if (INVISIBLE_SEPARATOR.matcher(lines.get(index)).find()) {
                return Optional.of(index + 1);
            }
        }
        return Optional.empty();
    }

    private String getComment(int valueEnd) {
        int start = skipWhitespace(valueEnd);
        if (getCodePoint(start) != '#') {
            return "";
        }
        int end = start;
        while (getCodePoint(end) != '\n' && getCodePoint(end) != '\r') {
            end++;
        }
        return new String(codePoints, start, end - start);
    }

    private int skipWhitespace(int start) {
        int index = start;
        while (getCodePoint(index) == ' ' || getCodePoint(index) == '\t') {
            index++;
        }
        return index;
    }

    /** Returns a line feed outside the text. */
    private int getCodePoint(int index) {
        return index >= 0 && index < codePoints.length ? codePoints[index] : '\n';
    }

    private static int getIndex(Optional<Mark> mark) {
        return mark.orElseThrow().getIndex();
    }
}
