package io.lockbench.domain;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Formats command lines that the user can paste into a shell. */
public final class ShellCommands {
    private ShellCommands() {}

    /** Quotes {@code arguments} for a POSIX shell, to prevent word splitting and expansion. */
    public static String formatCommand(List<String> arguments) {
        return arguments.stream()
                .map(argument ->
                        argument.matches("[\\w.,:/=+%@-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }
}
