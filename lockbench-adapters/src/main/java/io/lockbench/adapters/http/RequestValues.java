package io.lockbench.adapters.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import tools.jackson.databind.JsonNode;

/** Extracts the values of a request's query and body, without the field names, which an error message may need. */
final class RequestValues {
    private RequestValues() {}

    static Stream<String> listValues(ConnectionGroup.Request request) {
        String body = request.body() == null ? "" : request.body().toString();
        return Stream.concat(
                listFormValues(StringUtils.substringAfter(request.path(), '?')), listBodyValues(request, body));
    }

    private static Stream<String> listBodyValues(ConnectionGroup.Request request, String body) {
        if (Strings.CI.contains(request.headers().get(HttpHeaders.CONTENT_TYPE), "urlencoded")) {
            return listFormValues(body);
        }
        JsonNode json = new DecodedBody(Buffer.buffer(body), null).parseJson();
        return json.isMissingNode() ? Stream.of(body) : listJsonValues(json);
    }

    private static Stream<String> listFormValues(String form) {
        return Stream.of(form.split("&", -1)).map(field -> field.substring(field.indexOf('=') + 1));
    }

    private static Stream<String> listJsonValues(JsonNode node) {
        return node.isString() || node.isNumber()
                ? Stream.of(node.asString())
                : node.valueStream().flatMap(RequestValues::listJsonValues);
    }
}
