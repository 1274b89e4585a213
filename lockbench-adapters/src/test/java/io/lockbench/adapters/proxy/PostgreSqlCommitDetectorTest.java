package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.proxy.CommitDetector.Detection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PostgreSqlCommitDetectorTest {
    private static final String SSL_REQUEST = encodeStartup(80_877_103, "");
    private static final String GSSENC_REQUEST = encodeStartup(80_877_104, "");
    private static final String STARTUP = encodeStartup(3 << 16, "user\0app\0\0");
    private static final String PREPARED_REQUEST = encode('B', "\0S_1\0") + encode('E', "\0") + encode('S', "");
    private static final String IDLE = encode('Z', "I");
    private static final String IN_TRANSACTION = encode('Z', "T");
    private static final String ERROR = encode('E', "C40001\0\0");
    private static final String COMMITTED = encodeTags("BEGIN", "COMMIT") + IDLE;

    /** A response. The client must receive nothing of {@code acknowledgement}, which is empty unless it commits. */
    private record Response(String start, String acknowledgement) {}

    private static final List<Response> RESPONSES = List.of(
            new Response(encode('2', "") + encode('D', "x".repeat(300)), encodeTags("INSERT 0 1") + IDLE),
            new Response(encodeTags("UPDATE 0") + IDLE, ""),
            new Response(encode('D', COMMITTED) + encodeTags("SELECT 1") + IDLE, ""),
            new Response(encodeTags("BEGIN", "UPDATE 10") + IN_TRANSACTION, ""),
            new Response(encode('2', ""), encodeTags("COMMIT") + encode('S', "TimeZone\0UTC\0") + IDLE),
            new Response(encode('N', "C25P01\0\0") + encodeTags("COMMIT") + IDLE, ""),
            new Response(encodeTags("BEGIN", "DELETE 1") + ERROR + encode('Z', "E"), ""),
            new Response(encodeTags("ROLLBACK") + IDLE, ""),
            new Response(encodeTags("BEGIN", "MERGE 1") + IN_TRANSACTION, ""),
            new Response(ERROR + IDLE, ""),
            new Response(encodeTags("INSERT 0 1") + ERROR + IDLE, ""),
            new Response(encodeTags("BEGIN", "UPDATE 1", "ROLLBACK") + IDLE, ""),
            new Response(encodeTags("BEGIN", "SELECT 1"), encodeTags("COMMIT") + ERROR + IDLE));

    private static String encodeInteger(int value) {
        return new String(ByteBuffer.allocate(Integer.BYTES).putInt(value).array(), ISO_8859_1);
    }

    private static String encodeStartup(int code, String payload) {
        return encodeInteger(8 + payload.length()) + encodeInteger(code) + payload;
    }

    private static String encode(char type, String payload) {
        return type + encodeInteger(4 + payload.length()) + payload;
    }

    private static String encodeTags(String... tags) {
        return Stream.of(tags).map(tag -> encode('C', tag + "\0")).collect(joining());
    }

    private static Detection exchangeBytes(CommitDetector detector, String request, String response) {
        detector.observeRequest(request.getBytes(ISO_8859_1), request.length());
        return detector.observeResponse(response.getBytes(ISO_8859_1), response.length());
    }

    private static List<String> splitRandomly(String stream, SplittableRandom random) {
        List<String> reads = new ArrayList<>();
        int maxLength = 1 << random.nextInt(10);
        for (int start = 0; start < stream.length(); start += reads.getLast().length()) {
            reads.add(stream.substring(start, Math.min(stream.length(), start + 1 + random.nextInt(maxLength))));
        }
        return reads;
    }

    @Property(seed = "1", tries = 300)
    void detectsCommitsAndWithholdsAcknowledgementsForAnyReadBoundaries(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        CommitDetector detector = new PostgreSqlCommitDetector();
        for (String request : List.of(GSSENC_REQUEST, SSL_REQUEST).subList(random.nextInt(3), 2)) {
            splitRandomly(request, random).forEach(read -> exchangeBytes(detector, read, ""));
            assertThat(exchangeBytes(detector, "", "N")).isEqualTo(Detection.NO_COMMIT);
        }
        splitRandomly(STARTUP, random).forEach(read -> exchangeBytes(detector, read, ""));
        exchangeBytes(detector, "", encode('R', encodeInteger(0)) + IDLE);

        for (Response response : RESPONSES) {
            splitRandomly(PREPARED_REQUEST, random).forEach(read -> exchangeBytes(detector, read, ""));
            List<Detection> detections = new ArrayList<>();
            int receivedLength = 0;
            int forwardedLength = 0;
            for (String read : splitRandomly(response.start() + response.acknowledgement(), random)) {
                detections.add(exchangeBytes(detector, "", read));
                receivedLength += read.length();
                if (detections.getLast() == Detection.NO_COMMIT) {
                    forwardedLength = receivedLength;
                }
            }

            assertThat(detections.removeLast())
                    .as("%s", response)
                    .isEqualTo(response.acknowledgement().isEmpty() ? Detection.NO_COMMIT : Detection.COMMIT);
            assertThat(detections).doesNotContain(Detection.COMMIT);
            assertThat(forwardedLength).isLessThanOrEqualTo(response.start().length());
        }
    }

    @Test
    void detectsCommitThatSharesReadWithNextResponse() {
        assertThat(exchangeBytes(
                        new PostgreSqlCommitDetector(),
                        STARTUP + PREPARED_REQUEST.repeat(2),
                        COMMITTED + encodeTags("SELECT 1") + IDLE))
                .isEqualTo(Detection.COMMIT);
    }

    @Test
    void forwardsResponseThatClientAwaitsBeforeReadyForQuery() {
        String write = encodeTags("INSERT 0 1");

        assertThat(exchangeBytes(new PostgreSqlCommitDetector(), STARTUP + encode('E', "\0") + encode('H', ""), write))
                .as("after Flush")
                .isEqualTo(Detection.NO_COMMIT);
        assertThat(exchangeBytes(
                        new PostgreSqlCommitDetector(), STARTUP + encode('Q', "\0"), write + encode('G', "\0\0\0")))
                .as("after CopyInResponse")
                .isEqualTo(Detection.NO_COMMIT);
    }

    static Stream<Arguments> listOpaqueConnections() {
        return Stream.of(
                Arguments.of(SSL_REQUEST, "S"),
                Arguments.of(GSSENC_REQUEST, "G"),
                Arguments.of(encodeStartup(80_877_102, encodeInteger(42) + encodeInteger(7)), ""),
                Arguments.of("\26\3\1\2\0", ""),
                Arguments.of(STARTUP, "C" + encodeInteger(-1)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("listOpaqueConnections")
    void ignoresEncryptedCancelAndMalformedConnections(String request, String response) {
        CommitDetector detector = new PostgreSqlCommitDetector();

        assertThat(exchangeBytes(detector, request, response)).isEqualTo(Detection.NO_COMMIT);
        assertThat(exchangeBytes(detector, STARTUP + PREPARED_REQUEST, COMMITTED))
                .isEqualTo(Detection.NO_COMMIT);
    }
}
