package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.workload.mix.ValueColumn;
import io.lockbench.domain.workload.service.ServiceResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.vertx.core.http.HttpHeaders;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Decodes and parses a response's body on first use. Not thread-safe. */
final class ParsedResponse implements ServiceResponse {
    /** Bounds the cost of arithmetic on a number such as 1e999999999. */
    private static final int MAX_SCALE = 100;

    private final ConnectionGroup.Response response;
    private final int maxBodyBytes;
    private @Nullable DecodedBody body;
    private @Nullable String text;
    private @Nullable JsonNode json;

    ParsedResponse(ConnectionGroup.Response response, int maxBodyBytes) {
        this.response = response;
        this.maxBodyBytes = maxBodyBytes;
    }

    ConnectionGroup.Response getRawResponse() {
        return response;
    }

    @Override
    public int getStatus() {
        return response.status();
    }

    @Override
    public List<String> getHeaders(String name) {
        return response.headers().getAll(name);
    }

    DecodedBody getBody() {
        if (body == null) {
            body = DecodedBody.decodeResponse(response, maxBodyBytes);
        }
        return body;
    }

    @Override
    public @Nullable String findBodyError() {
        return getBody().decodingError();
    }

    @Override
    public String getText() {
        if (text == null) {
            text = getBody()
                    .content()
                    .toString(HttpUtil.getCharset(response.headers().get(HttpHeaders.CONTENT_TYPE), UTF_8));
        }
        return text;
    }

    /** Returns a missing node if the body is not JSON. */
    JsonNode getJson() {
        if (json == null) {
            json = getBody().parseJson();
        }
        return json;
    }

    @Override
    public @Nullable Object findValue(String pointer) {
        JsonNode field = getJson().at(pointer);
        return switch (field.getNodeType()) {
            case MISSING, NULL -> null;
            case STRING -> field.asString();
            case BOOLEAN -> field.booleanValue();
            case NUMBER -> toNumber(field);
            default -> field;
        };
    }

    private static Object toNumber(JsonNode field) {
        if (field.isInt() || field.isLong()) {
            return field.longValue();
        }
        BigDecimal number = field.decimalValue();
        return Math.abs((long) number.scale()) <= MAX_SCALE ? number.setScale(Math.max(0, number.scale())) : field;
    }

    /** Converts a result of {@link #findValue}. A numeric string becomes a number, which SQL then compares exactly. */
    static Object toSqlValue(Object value) {
        return value instanceof Number || value instanceof Boolean ? value : ValueColumn.parseValue(value.toString());
    }
}
