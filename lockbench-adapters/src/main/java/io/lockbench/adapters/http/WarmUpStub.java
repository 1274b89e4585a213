package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lockbench.domain.EnvironmentException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;

/**
 * A loopback HTTP server with fixed responses. It uses plain sockets, because a server library would add its own code to
 * the JIT's queue, and Netty's would also change the type profiles of the client that is being warmed up.
 */
final class WarmUpStub implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private static final String CONTENT_LENGTH = "content-length:";
    private static final byte[] READ_RESPONSE = createResponse("200 OK", "{\"remaining\": 1}");
    private static final List<byte[]> WRITE_RESPONSES = List.of(
            createResponse("201 Created", "{\"result\": \"placed\"}"),
            createResponse("409 Conflict", "{\"result\": \"sold-out\"}"),
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n".getBytes(ISO_8859_1),
            createResponse("500 Internal Server Error", "{\"error\": \"a\\/b%20c&amp;d\"}"));

    private final ServerSocket listener;

    WarmUpStub() {
        try {
            listener = new ServerSocket(0, 128, InetAddress.ofLiteral(HOST));
        } catch (IOException e) {
            throw new EnvironmentException("could not listen on " + HOST + " to warm up the load generator", e);
        }
        Thread.startVirtualThread(this::acceptConnections);
    }

    private static byte[] createResponse(String status, String body) {
        return "HTTP/1.1 %s\r\nContent-Type: application/json\r\nConnection: keep-alive\r\nSet-Cookie: id=warm-up; Path=/\r\nContent-Length: %s\r\n\r\n%s"
                .formatted(status, body.length(), body)
                .getBytes(ISO_8859_1);
    }

    int getPort() {
        return listener.getLocalPort();
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket socket = listener.accept();
                Thread.startVirtualThread(() -> serveConnection(socket));
            }
        } catch (IOException e) {
            // close() closed the listener.
        }
    }

    /** Ends when the client closes the connection. */
    private static void serveConnection(Socket socket) {
        try (socket) {
            socket.setSoTimeout(10_000);
            BufferedReader input = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            int writeCount = 0;
            for (String requestLine; (requestLine = input.readLine()) != null; ) {
                skipHeadersAndBody(input);
                socket.getOutputStream()
                        .write(
                                requestLine.startsWith("GET")
                                        ? READ_RESPONSE
                                        : WRITE_RESPONSES.get(writeCount++ % WRITE_RESPONSES.size()));
            }
        } catch (IOException e) {
            // The client reset the connection, or left it idle.
        }
    }

    private static void skipHeadersAndBody(BufferedReader input) throws IOException {
        long bodyLength = 0;
        for (String header; (header = input.readLine()) != null && !header.isEmpty(); ) {
            if (header.regionMatches(true, 0, CONTENT_LENGTH, 0, CONTENT_LENGTH.length())) {
                bodyLength =
                        Long.parseLong(header.substring(CONTENT_LENGTH.length()).strip());
            }
        }
        var _ = input.skip(bodyLength);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new EnvironmentException("could not close the warm-up server on port " + getPort(), e);
        }
    }
}
