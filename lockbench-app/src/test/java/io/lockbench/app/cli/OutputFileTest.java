package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFileTest {
    @TempDir
    private Path directory;

    private final StringWriter err = new StringWriter();

    @Test
    void rejectsUnwritablePathBeforeRunStarts() throws IOException {
        String path = Files.createFile(directory.resolve("file")) + "/reports/out";

        Cli run = Cli.runCommand("--junit", path, "--out", directory + "/results");
        Cli compare = Cli.runCommand("compare", "base", "new", "--markdown", path);

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("--junit", path);
        assertThat(directory.resolve("results")).doesNotExist();
        assertThat(compare.exitCode()).isEqualTo(2);
        assertThat(compare.err()).contains("--markdown", path);
    }

    @Test
    void createsNothingUntilWritten() {
        Path path = directory.resolve("reports/junit.xml");

        OutputFile file = new OutputFile("--junit", path);

        assertThat(directory).isEmptyDirectory();
        assertThat(file.writeAfterVerdict(() -> "text", 0, new PrintWriter(err)))
                .isZero();
        assertThat(path).hasContent("text");
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 1", "130, 130"})
    void failedWriteKeepsNonZeroExitCode(int verdictExitCode, int expectedExitCode) throws IOException {
        OutputFile file = new OutputFile("--junit", directory.resolve("reports/junit.xml"));
        Files.createFile(directory.resolve("reports"));

        assertThat(file.writeAfterVerdict(() -> "text", verdictExitCode, new PrintWriter(err)))
                .isEqualTo(expectedExitCode);
        assertThat(err.toString()).contains("junit.xml");
    }
}
