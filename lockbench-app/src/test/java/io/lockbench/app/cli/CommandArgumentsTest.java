package io.lockbench.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class CommandArgumentsTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --out report                | run --out report
            --out report run mine.yaml  | run --out report mine.yaml
            --out run --verbose run     | run --out run --verbose
            --junit list --out=schema   | run --junit list --out=schema
            --verbose report results    | report --verbose results
            --markdown list compare a b | compare --markdown list a b
            --verbose -- report         | run --verbose -- report
            --help                      | --help
            LIST                        | list
            """)
    void doesNotParseOptionValueAsCommand(String arguments, String expected) {
        assertThat(CommandArguments.normalizeArguments(List.of(arguments.split(" ", -1)), new CommandLine(new Main())))
                .containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "xx_XX.UTF-8"})
    void launcherReadsNonAsciiFileNameWithoutUsableLocale(String locale) throws IOException {
        // Recreates the archive layout with a jar that references this JVM's class path, so no build is needed.
        Files.copy(
                LaunchedProcess.CHECKOUT.resolve("lockbench"),
                Files.createDirectory(directory.resolve("bin")).resolve("lockbench"));
        Files.createSymbolicLink(directory.resolve("scripts"), LaunchedProcess.CHECKOUT.resolve("scripts"));
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(joining(" ")));
        new JarOutputStream(Files.newOutputStream(directory.resolve("lockbench.jar")), manifest).close();
        String script = """
                name=$(printf 'caf\\303\\251.yaml')
                echo 'repeats: 0' >"$name"
                # An empty startup cache, so that the launcher does not create one.
                bash -c '. scripts/lib/cache.sh; touch "lockbench-$(compute_build_checksum .).aot"' 2>/dev/null
                bash bin/lockbench run "$name"
                status=$?
                rm "$name"
                exit $status
                """;

        try (LaunchedProcess shell = new LaunchedProcess(
                directory, Map.of("LANG", locale, "LC_ALL", "", "LC_CTYPE", ""), List.of("sh", "-c", script))) {
            assertThat(shell.awaitExit()).isEqualTo(2);
            assertThat(shell.readOutput()).contains("café.yaml:1: ");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void rejectsNonAsciiArgumentUnderAsciiLocale() throws IOException {
        // printf keeps the bytes independent of this JVM's locale.
        List<String> command = List.of(
                "sh",
                "-c",
                "exec \"$0\" -cp \"$1\" \"$2\" run \"$(printf 'caf\\303\\251.yaml')\"",
                System.getProperty("java.home") + "/bin/java",
                System.getProperty("java.class.path"),
                Main.class.getName());

        try (LaunchedProcess java = new LaunchedProcess(directory, Map.of("LC_ALL", "C"), command)) {
            assertThat(java.awaitExit()).isEqualTo(2);
            assertThat(java.readOutput()).contains("LC_ALL=C.UTF-8");
        }
    }
}
