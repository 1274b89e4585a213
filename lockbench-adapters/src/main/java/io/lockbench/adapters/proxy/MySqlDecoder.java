package io.lockbench.adapters.proxy;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes a MySQL connection, on which a client sends one command at a time. */
final class MySqlDecoder implements ProtocolDecoder {
    /** A placeholder, or a literal, quoted identifier or comment, in which a question mark is not a placeholder. */
    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\?|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|/\\*.*?\\*/", Pattern.DOTALL);

    private static final int PARAMETER_COUNT_AVAILABLE = 8;

    /** {@code parameterTypes} are those of the last execution that sent them. */
    private record Prepared(String sql, int parameterCount, List<Integer> parameterTypes) {}

    private final Listener listener;
    private final MySqlPacketFramer requests = new MySqlPacketFramer(MAX_PREFIX_LENGTH, this::handleRequest);
    private final MySqlPacketFramer responses = new MySqlPacketFramer(MAX_PREFIX_LENGTH, this::handleResponse);
    private final Map<Integer, Prepared> statements = new HashMap<>();
    private long offset;
    private long sessionId = -1;
    private int capabilities;
    private boolean handshakeSeen;
    private boolean inTransaction;

    /** The first packet of a command whose last has not arrived. */
    private @Nullable ByteBuffer continuedCommand;

    /** Receives the packets of the current command's response. */
    private Consumer<MySqlPacketFramer.Packet> responseReader = this::readGreeting;

    MySqlDecoder(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void appendRequestBytes(byte[] bytes, int length) {
        requests.appendBytes(bytes, length);
    }

    @Override
    public void appendResponseBytes(byte[] bytes, int length) {
        responses.appendBytes(bytes, length);
    }

    @Override
    public long getSessionId() {
        return sessionId;
    }

    private void handleResponse(MySqlPacketFramer.Packet packet) {
        responseReader.accept(packet);
    }

    private void readGreeting(MySqlPacketFramer.Packet packet) {
        responseReader = _ -> {};
        if (packet.payloadPrefix().get() == 10) {
            WireValues.readTerminatedText(packet.payloadPrefix());
            sessionId = Integer.toUnsignedLong(packet.payloadPrefix().getInt());
        }
    }

    private void handleRequest(MySqlPacketFramer.Packet packet) {
        offset += packet.getByteCount();
        ByteBuffer payload = packet.payloadPrefix();
        if (!handshakeSeen) {
            handshakeSeen = true;
            capabilities = payload.getInt();
            if ((capabilities & (MySqlWire.CLIENT_SSL | MySqlWire.CLIENT_COMPRESSION)) != 0) {
                listener.onUnframedTraffic(
                        (capabilities & MySqlWire.CLIENT_SSL) != 0 ? Obstacle.Kind.TLS : Obstacle.Kind.COMPRESSION);
            }
            listener.onOtherBytes(offset);
        } else if (continuedCommand == null && (packet.sequenceId() != 0 || !payload.hasRemaining())) {
            listener.onOtherBytes(offset);
        } else if (packet.isContinued()) {
            continuedCommand = requireNonNullElse(
                    continuedCommand,
                    ByteBuffer.allocate(payload.remaining())
                            .order(LITTLE_ENDIAN)
                            .put(payload)
                            .flip());
        } else {
            handleCommand(requireNonNullElse(continuedCommand, payload));
            continuedCommand = null;
        }
    }

    private void handleCommand(ByteBuffer payload) {
        int command = Byte.toUnsignedInt(payload.get());
        if (command == MySqlWire.COM_QUERY || command == MySqlWire.COM_STMT_EXECUTE) {
            Consumer<ServerRequest.Response> receiver = listener.onRequest(
                    offset, command == MySqlWire.COM_QUERY ? readQuery(payload) : readExecution(payload));
            responseReader = new MySqlResponseReader(
                    command == MySqlWire.COM_STMT_EXECUTE,
                    (capabilities & MySqlWire.CLIENT_DEPRECATE_EOF) == 0,
                    inTransaction,
                    response -> {
                        inTransaction = response.inTransaction();
                        responseReader = _ -> {};
                        receiver.accept(response);
                    });
            return;
        }
        if (command == MySqlWire.COM_STMT_PREPARE) {
            String sql = UTF_8.decode(payload).toString();
            responseReader = packet -> readPrepared(packet.payloadPrefix(), sql);
        } else if (command == MySqlWire.COM_STMT_CLOSE) {
            statements.remove(payload.getInt());
        }
        listener.onOtherBytes(offset);
    }

    private void readPrepared(ByteBuffer payload, String sql) {
        responseReader = _ -> {};
        if (payload.get() == 0) {
            statements.put(
                    payload.getInt(1), new Prepared(sql, Short.toUnsignedInt(payload.getShort(7)), new ArrayList<>()));
        }
    }

    private boolean hasQueryAttributes() {
        return (capabilities & MySqlWire.CLIENT_QUERY_ATTRIBUTES) != 0;
    }

    private String readQuery(ByteBuffer payload) {
        if (hasQueryAttributes()) {
            long attributeCount = MySqlWire.readLengthEncodedInteger(payload);
            MySqlWire.readLengthEncodedInteger(payload);
            readParameters(payload, (int) attributeCount, new ArrayList<>());
        }
        return UTF_8.decode(payload).toString();
    }

    private String readExecution(ByteBuffer payload) {
        Prepared statement = statements.getOrDefault(payload.getInt(), new Prepared("EXECUTE", 0, new ArrayList<>()));
        boolean sendsCount = hasQueryAttributes()
                && ((payload.get() & PARAMETER_COUNT_AVAILABLE) != 0 || statement.parameterCount() > 0);
        payload.position(Math.min(payload.limit(), 10));
        int count = sendsCount && payload.hasRemaining()
                ? (int) MySqlWire.readLengthEncodedInteger(payload)
                : statement.parameterCount();
        Iterator<String> values =
                readParameters(payload, count, statement.parameterTypes()).iterator();
        return PLACEHOLDER
                .matcher(statement.sql())
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group().equals("?") && values.hasNext() ? values.next() : match.group()));
    }

    private List<String> readParameters(ByteBuffer payload, int count, List<Integer> types) {
        return WireValues.readAvailableValues(values -> {
            ByteBuffer nullBitmap = WireValues.readBytes(payload, Math.ceilDiv(count, 8));
            if (count > 0 && payload.get() == 1) {
                types.clear();
                while (types.size() < count) {
                    types.add(Short.toUnsignedInt(payload.getShort()));
                    if (hasQueryAttributes()) {
                        MySqlWire.readLengthEncodedBytes(payload);
                    }
                }
            }
            for (int index = 0; index < count; index++) {
                values.add(
                        MySqlWire.isNull(nullBitmap, index)
                                ? "NULL"
                                : MySqlWire.readBinaryValue(payload, types.get(index)));
            }
        });
    }
}
