package io.lockbench.domain;

import java.util.regex.Pattern;

/** Text that may contain a credential. It is never printed or stored. */
public record Secret(String text) {
    public static final String MASK = "***";

    /** Finds a word in the name of a variable that holds a credential. */
    public static final Pattern NAME_PATTERN = Pattern.compile("(?i)token|secret|passw");

    /** Masking anything shorter would make a message unreadable and protect nothing. */
    public static final int MIN_MASKED_LENGTH = 4;

    @Override
    public String toString() {
        return MASK;
    }
}
