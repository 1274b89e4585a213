package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class ArchiveIT {
    @TempDir
    private Path directory;

    @Test
    void archiveRunsFromPathWithSpacesWithoutCheckout() throws IOException {
        Path installDirectory = Files.createDirectory(directory.resolve("my tools"));
        String commands = """
                tar -xzf "$0" --strip-components 1
                ln -s "$PWD/bin/lockbench" ../link
                scripts/sweep.sh --help
                cd ..
                ./link doctor
                test "$(./link list)" = "$(./link list --verbose)"
                ./link list | grep COMBINING
                JAVA_TOOL_OPTIONS=-Xlog:gc ./link --help >/dev/null
                test "$(./link --help | grep -cF '[gc]')" = 0
                cp -p "my tools/lockbench.jar" original.jar
                echo changed >"my tools/lockbench.jar"
                touch -r original.jar "my tools/lockbench.jar"
                if ./link list; then echo 'list printed the stored output of another jar'; exit 1; fi
                cp -p original.jar "my tools/lockbench.jar"
                ./link --strategy REDIS_DISTRIBUTED --set repeats=1 --set warmup=0s --set probe.rate=0 --set storm.writers=5 --set hold=0s --out out
                """;
        try (LaunchedProcess shell = new LaunchedProcess(
                installDirectory, Map.of(), List.of("bash", "-ec", commands, System.getProperty("archive")))) {
            assertThat(shell.awaitExit()).as(shell.readOutput()).isZero();
            assertThat(shell.readOutput())
                    .contains("REDIS_DISTRIBUTED passed its audit")
                    .doesNotContain("Building");
        }
        assertThat(directory.resolve("out/report.html")).exists();
        assertThat(installDirectory.resolve("k6/lib/trial.js")).exists();
        assertThat(installDirectory.resolve("scripts/sweep.ps1")).exists();
    }
}
