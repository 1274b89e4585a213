package io.lockbench.adapters.k6;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PointReaderTest {
    @Test
    void errorForTruncatedGzipFileHasLineNumber(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("trial.json.gz");
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(compressed, /* syncFlush= */ true)) {
            output.write("{}\n{}\n{".getBytes(UTF_8));
            output.flush();
            Files.write(file, compressed.toByteArray());
        }

        assertThatThrownBy(() -> new PointReader(file, true).readPoints(point -> point, _ -> {}))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(file + ":3: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2027-01-08T23:47:52Z", "2027-01-08T23:47:52.4Z", "2027-01-08T23:47:52.000000001-05:30"})
    void readsTimeAndFieldsInAnyOrder(String time, @TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("trial.json"), """
                {"type":"Metric","data":{"name":"lockbench_request","type":"trend","thresholds":[]},"metric":"lockbench_request"}
                {"type":"Point","data":{"tags":{"type":"write","value":"x","scenario":"storm"},"time":"%s","value":2,"metadata":{"detail":"{}"}},"metric":"lockbench_request"}
                """.formatted(time));
        List<Point> points = new ArrayList<>();

        new PointReader(file, true).readPoints(point -> point, points::add);

        long expectedNanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.parse(time));
        assertThat(points).containsExactly(new Point("lockbench_request", expectedNanos, 2, "storm", "{}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"value\":1}}",
                "{\"time\":\"2027-01-08T23:47:52Z\",\"value\":1}} {}",
                "{\"time\":\"noon\",\"value\":1}}",
                "{\"time\":\"2027-01-08T23:47:52Z\",\"value\":\"x\"}}",
                "{\"time\":\"2027-01-08T23:47:52Z\",\"value\":1}"
            })
    void errorForInvalidPointHasLineNumber(String lineEnd, @TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("trial.json"),
                "{}\n{\"metric\":\"lockbench_end\",\"type\":\"Point\",\"data\":" + lineEnd);

        assertThatThrownBy(() -> new PointReader(file, true).readPoints(point -> point, _ -> {}))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(file + ":2: ");
    }
}
