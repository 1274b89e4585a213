package io.lockbench.app.bench;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.OutputStream;

/** The service of {@link FlowBench}, in its own process. Prints its port, and exits when its input closes. */
final class FlowServer {
    private FlowServer() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(Vertx.vertx()
                .createHttpServer()
                .requestHandler(request -> request.body().onSuccess(_ -> handleRequest(request)))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort());
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }

    /** Refuses a request that lacks the feed's token or the captured id. */
    private static void handleRequest(HttpServerRequest request) {
        boolean isValid = String.valueOf(request.getHeader("Authorization")).startsWith("Bearer token-")
                && (request.path().equals("/holds") || request.path().startsWith("/holds/h4711"));
        request.response()
                .setStatusCode(isValid ? 200 : 400)
                .putHeader("Content-Type", "application/json")
                .end("{\"id\": \"h4711\", \"state\": \"OK\", \"expires\": \"2030-01-01T00:00:00Z\"}");
    }
}
