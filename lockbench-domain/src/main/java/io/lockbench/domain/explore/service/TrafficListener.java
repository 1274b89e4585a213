package io.lockbench.domain.explore.service;

import io.lockbench.domain.explore.Obstacle;

/** Receives a service's requests to its servers, on the proxy's threads. No method may block. */
public interface TrafficListener {

    /** The request, and every later one of its connection, is held until it is released. */
    void onRequest(ServerRequest request);

    /** Called before the service gets the end of the response, or when the connection closes with no response. */
    void onResponse(ServerRequest request, ServerRequest.Response response);

    /** Called for a connection whose requests cannot be read, and so are not held. */
    void onUnframedTraffic(Obstacle.Kind kind);
}
