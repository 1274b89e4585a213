package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import io.lockbench.domain.explore.service.TrafficListener;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends split, merged, truncated, corrupt and oversized messages through the proxy, to a scripted server. */
@ParameterizedClass
@ValueSource(strings = {"mysql", "postgresql", "redis"})
class HoldingProxyTest {
    private static final int READ_TIMEOUT_MILLIS = 60_000;
    private static final int MAX_MYSQL_PAYLOAD_LENGTH = 0xff_ffff;

    private final String scheme;
    private final List<String> heldTexts = new CopyOnWriteArrayList<>();
    private final List<String> answeredTexts = new CopyOnWriteArrayList<>();

    @AutoClose
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();

    @AutoClose
    private final ServerSocket upstream = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    @AutoClose
    private final HoldingProxy proxy;

    /** Each character is one byte. */
    private record Exchange(String request, String response) {}

    HoldingProxyTest(String scheme) throws IOException {
        this.scheme = scheme;
        String url = "%s://user:secret@127.0.0.1:%s/0".formatted(scheme, upstream.getLocalPort());
        this.proxy = new HoldingProxy(
                switch (scheme) {
                    case "mysql" -> ServerUrl.parseMySqlUrl(url);
                    case "postgresql" -> ServerUrl.parsePostgreSqlUrl(url);
                    default -> ServerUrl.parseRedisUrl(url);
                },
                new TrafficListener() {
                    @Override
                    public void onRequest(ServerRequest request) {
                        heldTexts.add(request.getText());
                        executor.execute(request::releaseRequest);
                    }

                    @Override
                    public void onResponse(ServerRequest request, ServerRequest.Response response) {
                        if (response.error() == null) {
                            answeredTexts.add(request.getText());
                        }
                    }

                    @Override
                    public void onUnframedTraffic(Obstacle.Kind kind) {}
                });
    }

    private static String encodeMySql(int sequenceId, String payload) {
        int length = Math.min(payload.length(), MAX_MYSQL_PAYLOAD_LENGTH);
        return encodeInteger(Integer.reverseBytes(length | sequenceId << 24))
                + payload.substring(0, length)
                + (length == MAX_MYSQL_PAYLOAD_LENGTH ? encodeMySql(sequenceId + 1, payload.substring(length)) : "");
    }

    private static String encodePostgreSql(String type, String payload) {
        return type + encodeInteger(payload.length() + Integer.BYTES) + payload;
    }

    private static String encodeInteger(int value) {
        return new String(ByteBuffer.allocate(Integer.BYTES).putInt(value).array(), ISO_8859_1);
    }

    /** Returns a handshake, and then {@code GET value} as text and as a prepared statement or in a pipeline. */
    private List<Exchange> createExchanges(String value) {
        String ok = encodeMySql(1, "\0\1\0\2\0\0\0");
        String ready = encodePostgreSql("C", "UPDATE 1\0") + encodePostgreSql("Z", "I");
        String command = "*2\r\n$3\r\nGET\r\n$%s\r\n%s\r\n".formatted(value.length(), value);
        return switch (scheme) {
            case "mysql" ->
                List.of(
                        new Exchange("", encodeMySql(0, "\n9.0\0\7\0\0\0")),
                        new Exchange(encodeMySql(1, "\0\2\0\1user"), ok),
                        new Exchange(encodeMySql(0, "\3GET " + value), ok),
                        new Exchange(encodeMySql(0, "\26GET " + value), encodeMySql(1, "\0\1\0\0\0\0\0\0\0\0\0\0")),
                        new Exchange(encodeMySql(0, "\27\1\0\0\0\0\1\0\0\0"), ok));
            case "postgresql" ->
                List.of(
                        new Exchange(encodePostgreSql("", "\0\3\0\0user\0u\0\0"), encodePostgreSql("Z", "I")),
                        new Exchange(encodePostgreSql("Q", "GET " + value + "\0"), ready),
                        new Exchange(
                                encodePostgreSql("P", "\0GET " + value + "\0\0\0")
                                        + encodePostgreSql("B", "\0".repeat(8))
                                        + encodePostgreSql("E", "\0".repeat(5))
                                        + encodePostgreSql("S", ""),
                                ready));
            default ->
                List.of(
                        new Exchange("*1\r\n$4\r\nPING\r\n", "+PONG\r\n"),
                        new Exchange(command + command, "$-1\r\n*2\r\n:1\r\n$1\r\n\n\r\n"));
        };
    }

    private static void writeInChunks(Socket socket, String text, Random random) throws IOException {
        byte[] bytes = text.getBytes(ISO_8859_1);
        int offset = 0;
        while (offset < bytes.length) {
            int length = 1 + random.nextInt(bytes.length - offset);
            socket.getOutputStream().write(bytes, offset, length);
            offset += length;
        }
    }

    private static Socket configureSocket(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(READ_TIMEOUT_MILLIS);
        return socket;
    }

    private Socket connectClient() throws IOException {
        return configureSocket(new Socket(proxy.getUrl().host(), proxy.getUrl().port()));
    }

    private void assertTransferred(Socket sender, Socket receiver, String text, Random random) throws Exception {
        Future<byte[]> received =
                executor.submit(() -> receiver.getInputStream().readNBytes(text.length()));
        writeInChunks(sender, text, random);
        assertThat(Arrays.mismatch(received.get(), text.getBytes(ISO_8859_1))).isEqualTo(-1);
    }

    private void assertExchangesTransferred(String value, Random random) throws Exception {
        try (Socket client = connectClient();
                Socket server = configureSocket(upstream.accept())) {
            for (Exchange exchange : createExchanges(value)) {
                assertTransferred(client, server, exchange.request(), random);
                assertTransferred(server, client, exchange.response(), random);
            }
        }
    }

    @Test
    void splitAndMergedMessagesGiveSameRequests() throws Exception {
        for (int seed = 0; seed < 20; seed++) {
            assertExchangesTransferred("key", new Random(seed));
        }

        assertThat(heldTexts).hasSize(40).containsOnly("GET key");
        assertThat(answeredTexts).isEqualTo(heldTexts);
    }

    @Test
    void oversizedMessagesArriveUnchanged() throws Exception {
        assertExchangesTransferred("k".repeat(MAX_MYSQL_PAYLOAD_LENGTH + 1), new Random(1));

        assertThat(heldTexts)
                .hasSize(2)
                .allMatch(text -> text.startsWith("GET ") && text.length() <= ProtocolDecoder.MAX_PREFIX_LENGTH);
    }

    private static String corruptText(String text, Random random) {
        char[] characters = text.toCharArray();
        random.ints(random.nextInt(3), 0, characters.length)
                .forEach(index -> characters[index] = (char) random.nextInt(256));
        return new String(characters, 0, random.nextBoolean() ? characters.length : random.nextInt(characters.length));
    }

    @Test
    void truncatedAndCorruptMessagesArriveUnchanged() throws Exception {
        List<Exchange> exchanges = createExchanges("key");
        for (int seed = 0; seed < (Boolean.getBoolean("full") ? 5_000 : 150); seed++) {
            Random random = new Random(seed);
            String requests =
                    corruptText(exchanges.stream().map(Exchange::request).collect(joining()), random);
            String responses =
                    corruptText(exchanges.stream().map(Exchange::response).collect(joining()), random);
            try (Socket client = connectClient();
                    Socket server = configureSocket(upstream.accept())) {
                writeInChunks(client, requests, random);
                client.shutdownOutput();
                assertThat(new String(server.getInputStream().readAllBytes(), ISO_8859_1))
                        .as("seed %s", seed)
                        .isEqualTo(requests);
                assertTransferred(server, client, responses, random);
            }
        }
    }
}
