package io.lockbench.adapters.http;

import static java.util.Objects.requireNonNullElse;

import io.lockbench.adapters.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.MissingNode;

/**
 * A response body without its content encoding. Decompression happens here, not in the client, so that it is bounded
 * and is skipped for a body that is never read.
 *
 * @param decodingError why {@code content} is not the whole body, or null if it is
 */
record DecodedBody(Buffer content, @Nullable String decodingError) {
    /** A double would round 99.0000000000000001 to an integer. */
    private static final ObjectReader JSON = Json.MAPPER.reader().with(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private static final Pattern UNSUPPORTED_ENCODING = Pattern.compile("br|zstd|compress|gzip|deflate");

    /** Decompression stops once the output exceeds {@code maxBytes}. */
    static DecodedBody decodeResponse(ConnectionGroup.Response response, int maxBytes) {
        String encoding = requireNonNullElse(response.headers().get(HttpHeaders.CONTENT_ENCODING), "")
                .toLowerCase(Locale.ROOT);
        if (response.body().length() == 0) {
            return new DecodedBody(response.body(), null);
        }
        if (encoding.equals("gzip") || encoding.equals("x-gzip") || encoding.equals("deflate")) {
            return decompressBody(response, encoding, maxBytes);
        }
        // Other values mean no compression: "identity", or a charset that a server put in this header.
        if (!encoding.isEmpty() && UNSUPPORTED_ENCODING.matcher(encoding).find()) {
            return new DecodedBody(Buffer.buffer(), "the body has a Content-Encoding other than gzip or deflate");
        }
        return new DecodedBody(response.body(), response.truncated() ? describeTruncation(maxBytes) : null);
    }

    private static DecodedBody decompressBody(ConnectionGroup.Response response, String encoding, int maxBytes) {
        Buffer content = Buffer.buffer();
        InputStream compressed = new ByteArrayInputStream(response.body().getBytes());
        try (InputStream input =
                encoding.equals("deflate") ? new InflaterInputStream(compressed) : new GZIPInputStream(compressed)) {
            byte[] block = new byte[BodyBuffer.PREFIX_BYTES];
            for (int count; content.length() <= maxBytes && (count = input.read(block)) >= 0; ) {
                content.appendBytes(block, 0, count);
            }
        } catch (IOException e) {
            if (!response.truncated()) {
                return new DecodedBody(content, "the body is not valid " + encoding + " data");
            }
        }
        boolean truncated = response.truncated() || content.length() > maxBytes;
        return new DecodedBody(content, truncated ? describeTruncation(maxBytes) : null);
    }

    private static String describeTruncation(int maxBytes) {
        return "the body exceeds the buffer limit (at most " + maxBytes / 1024 + " KiB)";
    }

    /** Returns whether the content starts as a JSON object or array does. */
    boolean startsAsJson() {
        String start = content.getString(0, Math.min(content.length(), BodyBuffer.PREFIX_BYTES))
                .strip();
        return start.startsWith("{") || start.startsWith("[");
    }

    /** Returns a missing node if the content is not JSON. Check {@link #decodingError} first. */
    JsonNode parseJson() {
        try {
            return JSON.readTree(content.getBytes());
        } catch (JacksonException | NumberFormatException e) {
            return MissingNode.getInstance();
        }
    }
}
