package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.explore.service.ServerRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads the packets of the response to one statement, which may have several results. */
final class MySqlResponseReader implements Consumer<MySqlPacketFramer.Packet> {
    private static final int OK = 0x00;
    private static final int NULL_OR_LOCAL_FILE = 0xfb;
    private static final int EOF = 0xfe;
    private static final int ERROR = 0xff;
    private static final int SERVER_MORE_RESULTS_EXISTS = 8;
    private static final int SERVER_STATUS_CURSOR_EXISTS = 0x40;
    private static final int UNSIGNED_COLUMN = 0x20;

    private enum Phase {
        FIRST_PACKET,
        COLUMNS,
        END_OF_COLUMNS,
        ROWS
    }

    private final boolean isBinary;
    private final boolean sendsEof;
    private final boolean wasInTransaction;
    private final Consumer<ServerRequest.Response> receiver;
    private final List<String> columnNames = new ArrayList<>();
    private final List<Integer> columnTypes = new ArrayList<>();
    private Phase phase = Phase.FIRST_PACKET;
    private long columnCount;
    private int rowCount;
    private boolean hasRowCount;
    private Map<String, String> firstRow = Map.of();
    private boolean skipsNextPacket;

    /** @param sendsEof whether the server ends columns and rows with EOF packets, as for an older client */
    MySqlResponseReader(
            boolean isBinary, boolean sendsEof, boolean wasInTransaction, Consumer<ServerRequest.Response> receiver) {
        this.isBinary = isBinary;
        this.sendsEof = sendsEof;
        this.wasInTransaction = wasInTransaction;
        this.receiver = receiver;
    }

    @Override
    public void accept(MySqlPacketFramer.Packet packet) {
        boolean isContinuation = skipsNextPacket;
        skipsNextPacket = packet.isContinued();
        if (isContinuation) {
            return;
        }
        ByteBuffer payload = packet.payloadPrefix();
        int header = Byte.toUnsignedInt(payload.get(0));
        if (header == ERROR) {
            readError(payload);
            return;
        }
        switch (phase) {
            case FIRST_PACKET -> readFirstPacket(payload, header);
            case COLUMNS -> readColumn(payload);
            case END_OF_COLUMNS -> {
                phase = Phase.ROWS;
                if ((payload.getShort(3) & SERVER_STATUS_CURSOR_EXISTS) != 0) {
                    endResult(payload.getShort(3));
                }
            }
            case ROWS -> {
                if (header == EOF && !packet.isContinued()) {
                    endResult(sendsEof ? payload.getShort(3) : readOkStatus(payload));
                } else if (rowCount++ == 0) {
                    firstRow = WireValues.toRow(
                            columnNames, WireValues.readAvailableValues(values -> readRow(payload, values)));
                }
            }
        }
    }

    /** An error has no status, and most errors leave the transaction open. */
    private void readError(ByteBuffer payload) {
        int code = Short.toUnsignedInt(payload.getShort(1));
        String text = UTF_8.decode(payload.position(3)).toString();
        receiver.accept(new ServerRequest.Response(
                null,
                Map.of(),
                new ServerRequest.ServerError(
                        code,
                        StringUtils.mid(text, 1, 5),
                        "MySQL error %s: %s".formatted(code, StringUtils.substring(text, 6))),
                wasInTransaction));
    }

    private void readFirstPacket(ByteBuffer payload, int header) {
        if (header == OK) {
            endResult(readOkStatus(payload));
        } else if (header != NULL_OR_LOCAL_FILE) {
            columnCount = MySqlWire.readLengthEncodedInteger(payload);
            columnNames.clear();
            columnTypes.clear();
            hasRowCount = true;
            phase = Phase.COLUMNS;
        }
    }

    private int readOkStatus(ByteBuffer payload) {
        long affectedRowCount = MySqlWire.readLengthEncodedInteger(payload.position(1));
        if (phase == Phase.FIRST_PACKET) {
            rowCount += (int) affectedRowCount;
        }
        MySqlWire.readLengthEncodedInteger(payload); // last_insert_id
        int status = payload.getShort();
        // An UPDATE that matches no row says so in its message.
        hasRowCount |= affectedRowCount > 0
                || (payload.remaining() > Short.BYTES
                        && UTF_8.decode(payload).toString().contains("Rows matched"));
        return status;
    }

    private void readColumn(ByteBuffer payload) {
        // The catalog, the schema and two table names precede the column's two names.
        List<ByteBuffer> names = Stream.generate(() -> MySqlWire.readLengthEncodedBytes(payload))
                .limit(6)
                .toList();
        String original = UTF_8.decode(names.get(5)).toString();
        columnNames.add(original.isEmpty() ? UTF_8.decode(names.get(4)).toString() : original);
        int type = Byte.toUnsignedInt(payload.get(payload.position() + 7));
        columnTypes.add(
                (payload.get(payload.position() + 8) & UNSIGNED_COLUMN) != 0 ? type | MySqlWire.UNSIGNED_FLAG : type);
        if (columnNames.size() == columnCount) {
            phase = sendsEof ? Phase.END_OF_COLUMNS : Phase.ROWS;
        }
    }

    private void readRow(ByteBuffer payload, List<String> values) {
        // The bitmap of a binary row follows a zero byte, and its first two bits are unused.
        ByteBuffer nullBitmap =
                isBinary ? WireValues.readBytes(payload.position(1), Math.ceilDiv(columnTypes.size() + 2, 8)) : payload;
        for (int index = 0; index < columnTypes.size(); index++) {
            if (isBinary) {
                values.add(
                        MySqlWire.isNull(nullBitmap, index + 2)
                                ? "NULL"
                                : MySqlWire.readBinaryValue(payload, columnTypes.get(index)));
            } else if (Byte.toUnsignedInt(payload.get(payload.position())) == NULL_OR_LOCAL_FILE) {
                payload.get();
                values.add("NULL");
            } else {
                values.add(WireValues.formatText(MySqlWire.readLengthEncodedBytes(payload)));
            }
        }
    }

    private void endResult(int status) {
        phase = Phase.FIRST_PACKET;
        if ((status & SERVER_MORE_RESULTS_EXISTS) == 0) {
            receiver.accept(new ServerRequest.Response(
                    hasRowCount ? rowCount : null, firstRow, null, (status & MySqlWire.SERVER_STATUS_IN_TRANS) != 0));
        }
    }
}
