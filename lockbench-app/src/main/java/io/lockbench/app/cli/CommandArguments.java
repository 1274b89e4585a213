package io.lockbench.app.cli;

import static java.util.stream.Collectors.toSet;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Prepares the process's arguments for picocli, which expects the command first. */
final class CommandArguments {
    private static final Set<String> HELP_OPTIONS = Set.of("-h", "--help", "-V", "--version");
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    private CommandArguments() {}

    /** Moves the command to the front, or inserts {@code run} if the arguments start with an option and have none. */
    static String[] normalizeArguments(List<String> arguments, CommandLine cli) {
        checkDecoded(arguments);
        List<String> normalizedArguments = new ArrayList<>(arguments);
        if (!arguments.isEmpty() && !arguments.getFirst().startsWith("-")) {
            normalizedArguments.set(
                    0,
                    Names.resolveName(
                            "command",
                            arguments.getFirst(),
                            cli.getSubcommands().keySet()));
        } else {
            int commandIndex = findCommandIndex(arguments, cli);
            if (commandIndex >= 0) {
                normalizedArguments.addFirst(normalizedArguments.remove(commandIndex));
            } else if (arguments.stream().noneMatch(HELP_OPTIONS::contains)) {
                normalizedArguments.addFirst("run");
            }
        }
        return normalizedArguments.toArray(String[]::new);
    }

    /** Returns the index of the first command name that is not an option's value, or -1. */
    private static int findCommandIndex(List<String> arguments, CommandLine cli) {
        Set<String> optionsWithValue = cli.getSubcommands().values().stream()
                .flatMap(command -> command.getCommandSpec().options().stream())
                .filter(option -> option.arity().min() > 0)
                .flatMap(option -> Stream.of(option.names()))
                .collect(toSet());
        int index = 0;
        while (index < arguments.size() && !arguments.get(index).equals("--")) {
            if (cli.getSubcommands().containsKey(arguments.get(index))) {
                return index;
            }
            index += optionsWithValue.contains(arguments.get(index)) ? 2 : 1;
        }
        return -1;
    }

    /** The JVM decodes arguments by the locale, and replaces undecodable bytes before {@code main} runs. */
    private static void checkDecoded(List<String> arguments) {
        for (int index = 0; index < arguments.size(); index++) {
            if (arguments.get(index).indexOf(REPLACEMENT_CHARACTER) >= 0) {
                throw new InvalidInputException(
                        "argument %s has characters that are not valid in the locale's encoding (%s). Use UTF-8 arguments and a UTF-8 locale, such as LC_ALL=C.UTF-8"
                                .formatted(index + 1, System.getProperty("native.encoding")));
            }
        }
    }
}
