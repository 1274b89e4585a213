package io.lockbench.adapters.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceLogTest {
    @TempDir
    private Path directory;

    private static void writeOutput(ServiceLog log, String text) {
        log.readOutput(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    @Test
    void keepsFirstAndLastLinesAndCountsTheOthers() throws IOException {
        Path file = directory.resolve("service-1.log");
        ServiceLog log = new ServiceLog(file, line -> line);

        for (int start = 0; start < 400_000; start += 200_000) {
            writeOutput(
                    log,
                    IntStream.range(start, start + 200_000)
                            .mapToObj(index -> "line " + index)
                            .collect(joining("\n")));
            log.saveFile();
        }

        List<String> lines = Files.readAllLines(file);
        assertThat(Files.size(file)).isLessThan(BoundedLines.MAX_HEAD_LENGTH + BoundedLines.MAX_TAIL_LENGTH + 100);
        assertThat(lines)
                .startsWith("line 0")
                .endsWith("line 399999")
                .containsOnlyOnce(
                        "[lockbench] %s omitted".formatted(Formats.formatCount(400_000 - (lines.size() - 1), "line")));
    }

    @Test
    void masksSecretThatBecomesKnownAfterItWasPrinted() throws IOException {
        Path file = directory.resolve("service-1.log");
        AtomicReference<String> secret = new AtomicReference<>("none");
        ServiceLog log = new ServiceLog(file, line -> line.replace(requireNonNull(secret.get()), Secret.MASK));

        writeOutput(log, "issued \u001b[1mtoken-1\u001b[0m\r\n");
        secret.set("token-1");
        log.saveFile();

        assertThat(Files.readString(file)).isEqualTo("issued ***\n");
    }
}
