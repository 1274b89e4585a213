package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.adapters.report.TextReport;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.adapters.scenario.Yaml;
import io.lockbench.adapters.starter.Starter;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.ShellCommands;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write a commented starter scenario for your SQL or your HTTP service.",
        subcommands = {InitCommand.SqlCommand.class, InitCommand.ServiceCommand.class})
final class InitCommand {
    private InitCommand() {}

    @Command(name = "sql", description = "Write a scenario with a racy transaction, its fix and two checks.")
    static final class SqlCommand extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "FILE", description = "The file to create. Default: sql.yaml.")
        private Path file = Path.of("sql.yaml");

        @Override
        public Integer call() {
            checkAbsent(file);
            writeStarter(Starter.createForSql(), file, getOut());
            return ExitCodes.OK;
        }
    }

    @Command(
            name = "service",
            customSynopsis = "lockbench init service [FILE] [CURL...]",
            modelTransformer = StopAtPositional.class,
            description = {
                "Write a scenario from a curl command, such as a browser's 'Copy as cURL'. No request is sent.",
                "Credentials are replaced with environment variables, and are not written or printed."
            })
    static final class ServiceCommand extends Subcommand {
        private static final Pattern CURL_START = Pattern.compile("\\s*(?:\\$ +)?curl(?:\\.exe)?(?:\\s|$)");

        @Parameters(
                paramLabel = "[FILE] [CURL...]",
                hideParamSyntax = true,
                description = "The file to create (default: service.yaml), and the command (default: standard input).")
        private List<String> arguments = new ArrayList<>();

        @Override
        public Integer call() throws IOException {
            boolean hasFile = !arguments.isEmpty()
                    && !CURL_START.matcher(arguments.getFirst()).lookingAt();
            if (hasFile && arguments.getFirst().contains("://")) {
                throw new InvalidInputException("expected a file name, or a command that starts with curl");
            }
            Path file = Path.of(hasFile ? arguments.getFirst() : "service.yaml");
            checkAbsent(file);
            List<String> words = arguments.stream()
                    .skip(hasFile ? 1 : 0)
                    .dropWhile("--"::equals)
                    .toList();
            Starter starter = switch (words.size()) {
                case 0 -> Starter.parseCurlCommand(readStandardInput());
                case 1 -> Starter.parseCurlCommand(words.getFirst());
                default -> Starter.parseCurlArguments(words);
            };
            writeStarter(starter, file, getOut());
            return ExitCodes.OK;
        }

        @SuppressWarnings("SystemConsoleNull") // Java 25 returns null again if the streams are not a terminal.
        private String readStandardInput() throws IOException {
            Console console = System.console();
            if (console != null && console.isTerminal()) {
                getErr().println("Paste a curl command, then press Enter and Ctrl-D:");
            }
            byte[] command = System.in.readNBytes(Yaml.MAX_BYTES + 1);
            if (command.length > Yaml.MAX_BYTES) {
                throw new InvalidInputException(
                        "the curl command is larger than the maximum of %s KiB".formatted(Yaml.MAX_BYTES / 1024));
            }
            return new String(command, UTF_8);
        }
    }

    /** Leaves curl's options to the curl parser, so that no usage error quotes a credential. */
    static final class StopAtPositional implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec spec) {
            spec.parser().stopAtPositional(true);
            return spec;
        }
    }

    private static void checkAbsent(Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new InvalidInputException(
                    file + " already exists, and init never overwrites a file. Give another file name");
        }
    }

    private static void writeStarter(Starter starter, Path file, PrintWriter out) {
        // Throws for a request that a scenario cannot express, before any file exists.
        ScenarioSource.ofBuiltIn("the converted scenario", starter.yaml()).resolveScenario(Overrides.NONE);
        try {
            Files.writeString(file, starter.yaml(), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new InvalidInputException("cannot write %s (%s). Choose another path".formatted(file, e));
        }
        out.println("Wrote " + file + ".");
        starter.notes().forEach(out::println);
        if (!starter.descriptionsByVariable().isEmpty()) {
            out.println("Export these environment variables, whose values are not in the file:");
            starter.descriptionsByVariable()
                    .forEach((name, description) ->
                            out.println(TextReport.wrapText(name + ": " + description, "  ", "    ")));
        }
        // A name without a directory or an extension would select a built-in scenario.
        String argument = file.toString().matches("[^./]*|-.*") ? "./" + file : file.toString();
        out.println("Next: " + ShellCommands.formatCommand(List.of("lockbench", "run", argument)));
    }
}
