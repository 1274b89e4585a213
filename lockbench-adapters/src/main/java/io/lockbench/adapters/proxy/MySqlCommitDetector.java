package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lockbench.adapters.proxy.MySqlPacketFramer.Packet;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds commits on one MySQL connection: an OK response that leaves no transaction open, to a COMMIT or to a statement
 * that affected rows. It finds none under TLS or compression.
 */
final class MySqlCommitDetector implements CommitDetector {
    private static final int PREFIX_LENGTH = 256;
    private static final int NO_COMMAND = -1;
    private static final int MIN_OK_LENGTH = 7;
    /** With CLIENT_QUERY_ATTRIBUTES, an empty attribute list precedes the text. */
    private static final Pattern COMMIT = Pattern.compile("(?is)(?:\\x00\\x01)?(?:\\s|/\\*.*?\\*/)*+COMMIT\\b");

    private final MySqlPacketFramer requests = new MySqlPacketFramer(PREFIX_LENGTH, this::handleRequest);
    private final MySqlPacketFramer responses = new MySqlPacketFramer(PREFIX_LENGTH, this::handleResponse);
    private final Set<Integer> commitStatementIds = new HashSet<>();
    private boolean handshakeSeen;
    private boolean plaintext;
    private int pendingCommand = NO_COMMAND;
    private boolean pendingIsCommit;
    private boolean commitFound;

    @Override
    public synchronized void observeRequest(byte[] bytes, int length) {
        requests.appendBytes(bytes, length);
    }

    @Override
    public synchronized Detection observeResponse(byte[] bytes, int length) {
        commitFound = false;
        responses.appendBytes(bytes, length);
        return commitFound ? Detection.COMMIT : Detection.NO_COMMIT;
    }

    private void handleRequest(Packet packet) {
        ByteBuffer payload = packet.payloadPrefix();
        if (!handshakeSeen) {
            handshakeSeen = true;
            plaintext = payload.remaining() >= Integer.BYTES
                    && (payload.getInt() & (MySqlWire.CLIENT_SSL | MySqlWire.CLIENT_COMPRESSION)) == 0;
        } else if (plaintext && packet.sequenceId() == 0 && payload.hasRemaining()) {
            pendingCommand = Byte.toUnsignedInt(payload.get());
            pendingIsCommit = switch (pendingCommand) {
                case MySqlWire.COM_QUERY, MySqlWire.COM_STMT_PREPARE ->
                    COMMIT.matcher(ISO_8859_1.decode(payload)).lookingAt();
                case MySqlWire.COM_STMT_EXECUTE ->
                    payload.remaining() >= Integer.BYTES && commitStatementIds.contains(payload.getInt());
                default -> false;
            };
        }
    }

    /** Only the first packet of a response is read: a row of a result set can also start with 0x00. */
    private void handleResponse(Packet packet) {
        int command = pendingCommand;
        pendingCommand = NO_COMMAND;
        ByteBuffer payload = packet.payloadPrefix();
        if (payload.remaining() < MIN_OK_LENGTH || payload.get() != 0) {
            return;
        }
        if (command == MySqlWire.COM_STMT_PREPARE && pendingIsCommit) {
            commitStatementIds.add(payload.getInt());
        } else if (command == MySqlWire.COM_QUERY || command == MySqlWire.COM_STMT_EXECUTE) {
            boolean hasAffectedRows = MySqlWire.readLengthEncodedInteger(payload) != 0;
            MySqlWire.readLengthEncodedInteger(payload); // last_insert_id
            commitFound = (pendingIsCommit || hasAffectedRows)
                    && (payload.getShort() & MySqlWire.SERVER_STATUS_IN_TRANS) == 0;
        }
    }
}
