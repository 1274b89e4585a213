package io.lockbench.adapters.proxy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes a PostgreSQL connection. A request is a simple query, or the extended messages up to a Sync or a Flush. */
final class PostgreSqlDecoder implements ProtocolDecoder {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d{1,5})|'[^']*+'");
    private static final Pattern ROW_COUNT_TAG =
            Pattern.compile("(?:SELECT|INSERT 0|UPDATE|DELETE|MERGE|COPY) (\\d{1,9})");
    private static final int MAX_SHOWN_STATEMENT_COUNT = 20;

    /** {@code columnNames} and {@code columnTypes} are filled when the server describes the statement. */
    private record Prepared(
            String sql, List<Integer> parameterTypes, List<String> columnNames, List<Integer> columnTypes) {
        static Prepared of(String sql, List<Integer> parameterTypes) {
            return new Prepared(sql, parameterTypes, new ArrayList<>(), new ArrayList<>());
        }
    }

    private record Portal(Prepared statement, String text, List<Integer> resultFormats) {}

    private final Listener listener;
    private final PostgreSqlMessageFramer framer =
            new PostgreSqlMessageFramer(MAX_PREFIX_LENGTH, this::handleRequest, this::handleResponse);
    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private final Deque<Exchange> exchanges = new ArrayDeque<>();

    /** The portals executed since the last Sync or Flush. */
    private final List<Portal> executedPortals = new ArrayList<>();

    private long sessionId = -1;
    private boolean inTransaction;

    /** A request whose response is not complete. */
    private static final class Exchange {
        final List<Portal> portals;
        final boolean endsWithReady;
        final Consumer<ServerRequest.Response> receiver;
        int completedCount;

        @Nullable
        Integer rowCount;

        Map<String, String> firstRow = Map.of();
        ServerRequest.@Nullable ServerError error;

        Exchange(List<Portal> portals, boolean endsWithReady, Consumer<ServerRequest.Response> receiver) {
            this.portals = portals;
            this.endsWithReady = endsWithReady;
            this.receiver = receiver;
        }

        Optional<Portal> findCurrentPortal() {
            return portals.isEmpty()
                    ? Optional.empty()
                    : Optional.of(portals.get(Math.min(completedCount, portals.size() - 1)));
        }
    }

    PostgreSqlDecoder(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void appendRequestBytes(byte[] bytes, int length) {
        boolean hadStarted = framer.hasStarted();
        framer.appendRequestBytes(bytes, length);
        if (!checkFramed() || (!hadStarted && exchanges.isEmpty() && executedPortals.isEmpty())) {
            listener.onOtherBytes(Long.MAX_VALUE);
        }
    }

    @Override
    public void appendResponseBytes(byte[] bytes, int length) {
        framer.appendResponseBytes(bytes, length);
        checkFramed();
    }

    private boolean checkFramed() {
        if (framer.isOpaque() && !framer.isCancelRequest()) {
            listener.onUnframedTraffic(
                    framer.requestedEncryption() ? Obstacle.Kind.TLS : Obstacle.Kind.UNKNOWN_PROTOCOL);
        }
        return !framer.isOpaque();
    }

    @Override
    public void handleClientClose() {
        if (!framer.hasStarted() && framer.requestedEncryption()) {
            listener.onUnframedTraffic(Obstacle.Kind.TLS);
        }
    }

    @Override
    public long getSessionId() {
        return sessionId;
    }

    private void handleRequest(PostgreSqlMessageFramer.Message message) {
        ByteBuffer payload = message.payloadPrefix();
        switch (message.type()) {
            case 'Q' -> {
                String sql = WireValues.readTerminatedText(payload);
                executedPortals.add(new Portal(Prepared.of(sql, List.of()), sql, List.of()));
                endRequest(/* endsWithReady= */ true);
            }
            case 'P' ->
                statements.put(
                        WireValues.readTerminatedText(payload),
                        Prepared.of(WireValues.readTerminatedText(payload), readIntegers(payload, Integer.BYTES)));
            case 'B' -> portals.put(WireValues.readTerminatedText(payload), readBind(payload));
            case 'E' ->
                executedPortals.add(portals.getOrDefault(
                        WireValues.readTerminatedText(payload),
                        new Portal(Prepared.of("", List.of()), "FETCH", List.of())));
            case 'C' -> (payload.get() == 'S' ? statements : portals).remove(WireValues.readTerminatedText(payload));
            case 'D' -> {}
            case 'S', 'F' -> endRequest(/* endsWithReady= */ true);
            default -> endRequest(/* endsWithReady= */ false);
        }
    }

    /** Reads a count, and that many integers. */
    private static List<Integer> readIntegers(ByteBuffer payload, int byteCount) {
        List<Integer> integers = new ArrayList<>();
        int count = payload.remaining() < Short.BYTES ? 0 : Short.toUnsignedInt(payload.getShort());
        while (integers.size() < count && payload.remaining() >= byteCount) {
            integers.add(byteCount == Short.BYTES ? payload.getShort() : payload.getInt());
        }
        return integers;
    }

    private Portal readBind(ByteBuffer payload) {
        Prepared statement =
                statements.getOrDefault(WireValues.readTerminatedText(payload), Prepared.of("EXECUTE", List.of()));
        List<Integer> formats = readIntegers(payload, Short.BYTES);
        List<String> values = PostgreSqlWire.readValues(payload, statement.parameterTypes(), formats);
        String text = PLACEHOLDER.matcher(statement.sql()).replaceAll(match -> {
            int number = match.group(1) == null ? 0 : Integer.parseInt(match.group(1));
            return Matcher.quoteReplacement(
                    number > 0 && number <= values.size() ? values.get(number - 1) : match.group());
        });
        return new Portal(statement, text, readIntegers(payload, Short.BYTES));
    }

    private void endRequest(boolean endsWithReady) {
        long endOffset = framer.getFramedRequestByteCount();
        List<Portal> executed = List.copyOf(executedPortals);
        executedPortals.clear();
        if (!executed.isEmpty()) {
            // The driver's BEGIN comes with the first statement.
            String text = executed.stream()
                    .map(Portal::text)
                    .filter(sql -> executed.size() == 1 || !sql.equals("BEGIN"))
                    .limit(MAX_SHOWN_STATEMENT_COUNT)
                    .collect(joining("; "));
            exchanges.add(new Exchange(executed, endsWithReady, listener.onRequest(endOffset, text)));
            return;
        }
        listener.onOtherBytes(endOffset);
        if (endsWithReady) {
            exchanges.add(new Exchange(executed, /* endsWithReady= */ true, _ -> {}));
        }
    }

    private void handleResponse(PostgreSqlMessageFramer.Message message) {
        ByteBuffer payload = message.payloadPrefix();
        Exchange exchange = exchanges.peek();
        if (message.type() == 'K') {
            sessionId = payload.getInt();
        }
        if (exchange == null) {
            return;
        }
        switch (message.type()) {
            case 'T' ->
                exchange.findCurrentPortal()
                        .ifPresent(portal -> PostgreSqlWire.readColumns(
                                payload,
                                portal.statement().columnNames(),
                                portal.statement().columnTypes()));
            case 'D' ->
                exchange.findCurrentPortal()
                        .filter(_ -> exchange.firstRow.isEmpty())
                        .ifPresent(portal -> exchange.firstRow = WireValues.toRow(
                                portal.statement().columnNames(),
                                PostgreSqlWire.readValues(
                                        payload, portal.statement().columnTypes(), portal.resultFormats())));
            case 'C', 'I', 's' -> {
                Matcher tag = ROW_COUNT_TAG.matcher(WireValues.readTerminatedText(payload));
                if (tag.matches()) {
                    exchange.rowCount = requireNonNullElse(exchange.rowCount, 0) + Integer.parseInt(tag.group(1));
                }
                exchange.completedCount++;
            }
            case 'E' -> exchange.error = PostgreSqlWire.readError(payload);
            case 'Z' -> inTransaction = payload.get() != 'I';
            default -> {}
        }
        if (exchange.endsWithReady
                ? message.type() == 'Z'
                : exchange.error != null || exchange.completedCount == exchange.portals.size()) {
            exchanges.remove();
            exchange.receiver.accept(new ServerRequest.Response(
                    exchange.error == null ? exchange.rowCount : null,
                    exchange.firstRow,
                    exchange.error,
                    inTransaction));
        }
    }
}
