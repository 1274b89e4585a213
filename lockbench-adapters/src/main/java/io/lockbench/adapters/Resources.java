package io.lockbench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads text resources from the classpath. */
public final class Resources {
    private Resources() {}

    public static String readText(Class<?> anchorClass, String name) {
        try (InputStream stream = requireNonNull(anchorClass.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
