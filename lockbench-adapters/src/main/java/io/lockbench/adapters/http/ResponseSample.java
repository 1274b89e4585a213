package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.workload.service.Capture;
import io.lockbench.domain.workload.service.CompiledCapture;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Describes a response of the user's service in one redacted line. */
record ResponseSample(ParsedResponse response, Redactor redactor) {
    private static final int MAX_LISTED_FIELD_COUNT = 12;

    /** Also masks the cookies that the response sets, and the secrets of other sessions that it contains. */
    static ResponseSample createRedacted(ServiceSecrets secrets, Session session, ParsedResponse response) {
        String text =
                String.join(" ", response.getHeaders("Location")) + " " + new String(readExcerpt(response), UTF_8);
        return new ResponseSample(
                response,
                secrets.createRedactor(
                        text,
                        Stream.concat(
                                secrets.listSecrets(session),
                                CookieJar.EMPTY.withCookiesOf(response).getValues().stream())));
    }

    private static byte[] readExcerpt(ParsedResponse response) {
        Buffer body = DecodedBody.decodeResponse(response.getRawResponse(), Redactor.MAX_INPUT_BYTES)
                .content();
        return body.getBytes(0, Math.min(body.length(), Redactor.MAX_INPUT_BYTES));
    }

    /** Returns, for example, "HTTP 500: the start of the body". */
    String formatResponse() {
        List<String> locations = response.getHeaders("Location");
        if (response.getStatus() / 100 == 3 && !locations.isEmpty()) {
            // A query or a path parameter may hold a session id that the redactor does not know.
            return "HTTP %s: a redirect to %s, which is not followed"
                    .formatted(
                            response.getStatus(),
                            redactor.redactSecrets(locations.getFirst().replaceFirst("[?;#].*", "")));
        }
        String excerpt = redactor.redactSecrets(readExcerpt(response));
        return "HTTP " + response.getStatus() + (excerpt.isEmpty() ? "" : ": " + excerpt);
    }

    /** Shows no value of the response, because the one that the capture missed may be a token. */
    String formatMissingCapture(CompiledCapture capture) {
        return "the capture %s matched nothing: the response, HTTP %s, %s"
                .formatted(capture.getName(), response.getStatus(), describeStructure(capture.getSettings()));
    }

    private String describeStructure(Capture capture) {
        if (capture.header() != null) {
            return "has the headers "
                    + redactor.redactSecrets(String.join(
                            ", ", response.getRawResponse().headers().names()));
        }
        if (response.findBodyError() != null) {
            return "cannot be read, because " + response.findBodyError();
        }
        String pointers = listPointers("", response.getJson())
                .limit(MAX_LISTED_FIELD_COUNT)
                .collect(joining(", "));
        if (!pointers.isEmpty()) {
            return "has the JSON fields " + redactor.redactSecrets(pointers);
        }
        return "has a body of %s%s"
                .formatted(
                        Formats.formatCount(response.getBody().content().length(), "byte"),
                        capture.json() == null ? "" : " with no JSON field");
    }

    private static Stream<String> listPointers(String pointer, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream()
                    .flatMap(field -> listPointers(pointer + "/" + field.getKey(), field.getValue()));
        }
        if (node.isArray() && !node.isEmpty()) {
            return listPointers(pointer + "/0", node.get(0));
        }
        return pointer.isEmpty() ? Stream.empty() : Stream.of(node.isNull() ? pointer + " (null)" : pointer);
    }
}
