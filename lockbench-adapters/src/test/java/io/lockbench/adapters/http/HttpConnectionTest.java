package io.lockbench.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.EnvironmentException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpConnectionTest {
    private final Vertx serverVertx = Vertx.vertx();
    private final EventLoop loop = new EventLoop();
    private final AtomicInteger connectionCount = new AtomicInteger();

    @AfterEach
    void closeLoops() {
        loop.close();
        serverVertx.close().await();
    }

    private ConnectionGroup connectToServer(String responseText, boolean closes) {
        int port = serverVertx
                .createNetServer()
                .connectHandler(socket -> {
                    connectionCount.incrementAndGet();
                    socket.handler(_ -> socket.write(responseText).onSuccess(_ -> {
                        if (closes) {
                            socket.close();
                        }
                    }));
                })
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        return new ConnectionGroup(
                loop, Instance.createOnLoopback(port, "token").getAddress());
    }

    private String fetchBody(ConnectionGroup connections) {
        ConnectionGroup.Response response = loop.callOnLoop(
                "send",
                () -> connections.sendRequest(
                        new ConnectionGroup.Request(HttpMethod.GET, "/", HttpHeaders.headers(), null)));
        return response.status() + " " + response.body().toString(UTF_8);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 201 Created\r\nContent-Length: 2\r\n\r\nok",
                "HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n1\r\nk\r\n0\r\n\r\n",
                "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 201 Created\r\nContent-Length: 2\r\n\r\nok"
            })
    void reusesConnectionAfterCompleteResponse(String responseText) {
        ConnectionGroup connections = connectToServer(responseText, false);
        assertThat(fetchBody(connections)).isEqualTo("201 ok");
        assertThat(fetchBody(connections)).isEqualTo("201 ok");
        assertThat(connectionCount).hasValue(1);
    }

    @Test
    void readsBodyThatEndsWithTheConnection() {
        ConnectionGroup connections = connectToServer("HTTP/1.1 201 Created\r\n\r\nok", true);
        assertThat(fetchBody(connections)).isEqualTo("201 ok");
        assertThat(fetchBody(connections)).isEqualTo("201 ok");
    }

    @Test
    void doesNotReuseConnectionThatServerWillClose() {
        ConnectionGroup connections =
                connectToServer("HTTP/1.1 201 Created\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok", false);
        fetchBody(connections);
        fetchBody(connections);
        assertThat(connectionCount).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 201 Created\r\nContent-Length: 3\r\n\r\nok",
                "HTTP/1.1 201 Created\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n",
                "HTTP/1.1 201 Created\r\nContent-",
                "-ERR unknown command\r\n"
            })
    void failsOnTruncatedOrMalformedResponse(String responseText) {
        ConnectionGroup connections = connectToServer(responseText, true);
        assertThatThrownBy(() -> fetchBody(connections)).isInstanceOf(EnvironmentException.class);
    }
}
