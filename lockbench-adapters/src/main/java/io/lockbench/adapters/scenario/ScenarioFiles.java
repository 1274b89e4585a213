package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.workload.mix.Feed;
import io.lockbench.domain.workload.sql.ScriptFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the files that a scenario names, each once. Not thread-safe. */
final class ScenarioFiles {
    static final int MAX_BYTES = 32 << 20;

    private final @Nullable Path directory;
    private final Map<String, Feed> feedsByPath = new HashMap<>();
    private final Map<String, ScriptFile> scriptsByPath = new HashMap<>();

    /** Paths are relative to {@code directory}. If it is null, as for an API request, no file is read. */
    ScenarioFiles(@Nullable Path directory) {
        this.directory = directory;
    }

    Feed readFeed(String path) {
        return feedsByPath.computeIfAbsent(path, _ -> FeedParser.parseFeed(path, readBytes(path)));
    }

    ScriptFile readScript(String path) {
        return scriptsByPath.computeIfAbsent(path, _ -> new ScriptFile(path, new String(readBytes(path), UTF_8)));
    }

    private byte[] readBytes(String path) {
        if (directory == null) {
            throw new InvalidInputException("only a scenario file can name another file, such as " + path);
        }
        Path file = directory.resolve(path);
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new InvalidInputException(
                        "%s is larger than the maximum of %s MiB".formatted(file, MAX_BYTES >> 20));
            }
            return bytes;
        } catch (IOException e) {
            throw new InvalidInputException("cannot read %s: %s"
                    .formatted(
                            file,
                            Files.exists(file)
                                    ? e.getMessage()
                                    : "no such file. The path is relative to the scenario file"));
        }
    }
}
