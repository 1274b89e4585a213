package io.lockbench.domain.explore.service;

import static java.util.Objects.requireNonNull;

import io.lockbench.domain.explore.ServiceObservations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Records the statements and the timing of one actor that runs alone. */
final class SerialRunRecorder implements Consumer<ServiceEvent> {
    private final List<String> statements = new ArrayList<>();
    private final Map<ServerRequest, ServiceEvent.Requested> requests = new HashMap<>();
    private final Map<ServerRequest.Channel, Long> transactionStartNanos = new HashMap<>();
    private long connectionNanos;
    private long maxPauseNanos;
    private long maxTrailingPauseNanos;
    private boolean ended;
    private long lastEventNanos = System.nanoTime();

    @Override
    public void accept(ServiceEvent event) {
        long nowNanos = System.nanoTime();
        maxPauseNanos = Math.max(maxPauseNanos, nowNanos - lastEventNanos);
        if (ended) {
            maxTrailingPauseNanos = Math.max(maxTrailingPauseNanos, nowNanos - lastEventNanos);
        }
        lastEventNanos = nowNanos;
        switch (event) {
            case ServiceEvent.Requested requested -> requests.put(requested.request(), requested);
            case ServiceEvent.Answered answered -> recordResponse(answered);
            case ServiceEvent.Ended _ -> ended = true;
        }
    }

    private void recordResponse(ServiceEvent.Answered answered) {
        ServerRequest.Channel channel = answered.request().getChannel();
        ServiceEvent.Requested requested = requests.remove(answered.request());
        if (requested == null) {
            return;
        }
        if (channel.server() == ServerRequest.Server.DATABASE) {
            if (transactionStartNanos.putIfAbsent(channel, requested.nanos()) == null
                    && answered.response().inTransaction()) {
                statements.add("BEGIN");
            }
            if (!answered.response().inTransaction()) {
                connectionNanos += answered.nanos() - requireNonNull(transactionStartNanos.remove(channel));
            }
        }
        statements.add(answered.request().getText());
    }

    /** Returns the longest pause after the HTTP response. */
    Duration getMaxTrailingPause() {
        return Duration.ofNanos(maxTrailingPauseNanos);
    }

    Duration getMaxPause() {
        return Duration.ofNanos(maxPauseNanos);
    }

    ServiceObservations.SerialTrace toTrace(String operationName, UnaryOperator<String> redactor) {
        return new ServiceObservations.SerialTrace(
                operationName, statements.stream().map(redactor).toList(), connectionNanos / 1e6);
    }
}
