package io.lockbench.domain;

/** A scalar setting with its file and line, for errors that are found after parsing. Only the text is stored. */
public record LocatedText(String text, Origin origin) {
    public static LocatedText of(String text) {
        return new LocatedText(text, Origin.UNKNOWN);
    }
}
