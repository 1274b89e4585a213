package io.lockbench.adapters.result;

import io.lockbench.adapters.Json;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import io.lockbench.domain.experiment.Trial;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Encodes and decodes {@code result.json}. Decoding skips input validation, so a stored run is read as it was written.
 */
final class ResultCodec {
    private ResultCodec() {}

    static String encodeResult(Result result) {
        return Json.MAPPER.writeValueAsString(result);
    }

    static String encodeTrial(Trial trial) {
        return Json.MAPPER.writeValueAsString(trial);
    }

    /** Throws {@link InvalidInputException} if {@code file} is corrupt or has a newer format version. */
    static Result decodeResult(Path file) {
        try {
            JsonNode json = Json.MAPPER.readTree(file);
            int version = json.path("formatVersion").asInt(0);
            if (version < 1) {
                throw new InvalidInputException(file + " is not a LockBench result: it has no formatVersion");
            }
            if (version > Result.FORMAT_VERSION) {
                throw new InvalidInputException(
                        "%s has format %s, and this LockBench reads up to %s. Upgrade LockBench to open it."
                                .formatted(file, version, Result.FORMAT_VERSION));
            }
            return Json.MAPPER.treeToValue(json, Result.class);
        } catch (JacksonException e) {
            throw new InvalidInputException(file + " is truncated or corrupt: " + e.getOriginalMessage());
        }
    }
}
