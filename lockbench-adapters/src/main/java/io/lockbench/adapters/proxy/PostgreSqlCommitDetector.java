package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lockbench.adapters.proxy.PostgreSqlMessageFramer.Message;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/**
 * Finds commits on one PostgreSQL connection: a ReadyForQuery that leaves no transaction open, after the COMMIT of a
 * transaction or after a statement that affected rows. It reads the server's command tags, because a prepared statement
 * is sent without its text. It finds none on an encrypted connection.
 */
final class PostgreSqlCommitDetector implements CommitDetector {
    private static final int PREFIX_LENGTH = 64;
    private static final char QUERY = 'Q';
    private static final char SYNC = 'S';
    private static final char COMMAND_COMPLETE = 'C';
    private static final char ERROR_RESPONSE = 'E';
    private static final char COPY_IN_RESPONSE = 'G';
    private static final char READY_FOR_QUERY = 'Z';
    private static final char STATUS_IDLE = 'I';
    private static final Pattern WRITE_TAG = Pattern.compile("(INSERT 0|UPDATE|DELETE|MERGE) [1-9]\\d*");

    private final PostgreSqlMessageFramer framer =
            new PostgreSqlMessageFramer(PREFIX_LENGTH, this::handleRequest, this::handleResponse);
    /** If false, the client may be waiting for a CommandComplete, as after a Flush, so none may be withheld. */
    private boolean expectsReadyForQuery;

    private boolean inTransaction;
    /** Since the last ReadyForQuery. An autocommit write can still fail after its tag, on a deferred constraint. */
    private boolean hasWriteTag;

    private boolean hasCommitTag;
    private boolean commitFound;

    @Override
    public synchronized void observeRequest(byte[] bytes, int length) {
        framer.appendRequestBytes(bytes, length);
    }

    @Override
    public synchronized Detection observeResponse(byte[] bytes, int length) {
        commitFound = false;
        framer.appendResponseBytes(bytes, length);
        if (commitFound) {
            return Detection.COMMIT;
        }
        return expectsReadyForQuery && (hasCommitTag || hasWriteTag || framer.hasPartialResponse(COMMAND_COMPLETE))
                ? Detection.UNDECIDED
                : Detection.NO_COMMIT;
    }

    private void handleRequest(Message message) {
        expectsReadyForQuery = message.type() == QUERY || message.type() == SYNC;
    }

    private void handleResponse(Message message) {
        ByteBuffer payload = message.payloadPrefix();
        switch (message.type()) {
            case COMMAND_COMPLETE ->
                handleTag(ISO_8859_1.decode(payload).toString().replace("\0", ""));
            case ERROR_RESPONSE -> hasWriteTag = false;
            case COPY_IN_RESPONSE -> expectsReadyForQuery = false;
            case READY_FOR_QUERY -> {
                inTransaction = !payload.hasRemaining() || payload.get() != STATUS_IDLE;
                commitFound |= (hasCommitTag || hasWriteTag) && !inTransaction;
                hasCommitTag = false;
                hasWriteTag = false;
            }
            default -> {}
        }
    }

    private void handleTag(String tag) {
        switch (tag) {
            case "BEGIN", "START TRANSACTION" -> inTransaction = true;
            // Outside a transaction, COMMIT has the same tag, after a warning.
            case "COMMIT" -> hasCommitTag |= inTransaction || hasWriteTag;
            // Also the tag of a COMMIT in an aborted transaction.
            case "ROLLBACK" -> hasWriteTag = false;
            default -> hasWriteTag |= WRITE_TAG.matcher(tag).matches();
        }
    }
}
