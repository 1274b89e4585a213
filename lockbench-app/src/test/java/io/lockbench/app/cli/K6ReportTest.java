package io.lockbench.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.GoldenFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class K6ReportTest {
    private static final Path OUTPUT_FILE = GoldenFiles.DIRECTORY.resolve("runs/k6/1-NO_LOCK.json.gz");

    @TempDir
    private Path directory;

    @BeforeEach
    void reportFirstFile() throws IOException {
        Files.copy(OUTPUT_FILE, directory.resolve("1.json.gz"));
        assertThat(runReport().exitCode()).isZero();
    }

    private Cli runReport() {
        return Cli.runCommand("report", directory.toString());
    }

    /** Writes the output of the same trial with another shop id. */
    private void writeSecondFile() throws IOException {
        try (InputStream input = new GZIPInputStream(Files.newInputStream(OUTPUT_FILE))) {
            Files.writeString(
                    directory.resolve("2.json"),
                    new String(input.readAllBytes(), UTF_8).replace("6b3fee3f73cd9656", "0123456789abcdef"));
        }
    }

    @Test
    void includesFileThatWasAddedAfterFirstReport() throws IOException {
        writeSecondFile();

        assertThat(runReport().exitCode()).isZero();
        assertThat(Cli.readResult(directory).trials()).hasSize(2);
    }

    @Test
    void keepsResultWhoseFileWasDeleted() throws IOException {
        Files.delete(directory.resolve("1.json.gz"));
        assertThat(runReport().exitCode()).isZero();

        writeSecondFile();

        assertThat(runReport().err()).contains("also includes 1.json.gz");
        assertThat(Cli.readResult(directory).trials()).hasSize(1);
    }

    @Test
    void compareIncludesFileThatWasAddedAfterReport() throws IOException {
        writeSecondFile();

        Cli.runCommand("compare", directory.toString(), directory.toString());

        assertThat(Cli.readResult(directory).trials()).hasSize(2);
    }

    @Test
    void rebuildsResultIfChecksumFileIsEmpty() throws IOException {
        Files.writeString(directory.resolve("k6-checksums.properties"), "");
        writeSecondFile();

        assertThat(runReport().exitCode()).isZero();
        assertThat(Cli.readResult(directory).trials()).hasSize(2);
    }
}
