package io.lockbench.adapters.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.explore.Obstacle;
import io.lockbench.domain.explore.service.ServerRequest;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Decodes a Redis connection. A request is one command, or the EXEC of those that MULTI has queued. */
final class RedisDecoder implements ProtocolDecoder {
    private static final int TLS_HANDSHAKE = 0x16;
    private static final int SCRIPT_HASH_LENGTH = 8;
    private static final Set<String> SESSION_COMMANDS = Set.of(
            "HELLO",
            "AUTH",
            "CLIENT",
            "PING",
            "ECHO",
            "SELECT",
            "INFO",
            "COMMAND",
            "CONFIG",
            "SCRIPT",
            "TIME",
            "QUIT",
            "RESET",
            "READONLY",
            "ROLE",
            "UNWATCH",
            "DISCARD");

    private final Listener listener;
    private final RespFramer requests = new RespFramer(this::handleRequest);
    private final RespFramer responses = new RespFramer(this::handleResponse);
    private final Deque<Consumer<RespFramer.Frame>> responseReaders = new ArrayDeque<>();
    private boolean hasRequest;
    private boolean usesResp3;

    /** In RESP2, a subscriber's messages look like responses, and it can run no other command. */
    private boolean isResp2Subscriber;

    /** Null outside MULTI. */
    private @Nullable List<String> queuedCommands;

    RedisDecoder(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void appendRequestBytes(byte[] bytes, int length) {
        if (!hasRequest && bytes[0] == TLS_HANDSHAKE) {
            listener.onUnframedTraffic(Obstacle.Kind.TLS);
            return;
        }
        hasRequest = true;
        requests.appendBytes(bytes, length);
    }

    @Override
    public void appendResponseBytes(byte[] bytes, int length) {
        responses.appendBytes(bytes, length);
    }

    @Override
    public long getSessionId() {
        return -1;
    }

    private void handleRequest(RespFramer.Frame frame) {
        List<String> words =
                frame.elements().stream().map(RedisDecoder::formatWord).toList();
        String name = words.isEmpty() ? "" : words.getFirst().toUpperCase(Locale.ROOT);
        boolean isSubscription = name.endsWith("SUBSCRIBE");
        isResp2Subscriber |= isSubscription && !usesResp3;
        // Neither has a response that the next command's could be confused with.
        if (isSubscription || isResp2Subscriber || name.isEmpty()) {
            listener.onOtherBytes(frame.endOffset());
            return;
        }
        Optional<String> text = findStepText(name, words);
        if (text.isEmpty()) {
            listener.onOtherBytes(frame.endOffset());
            responseReaders.add(response -> usesResp3 = name.equals("HELLO") ? response.type() == '%' : usesResp3);
            return;
        }
        Consumer<ServerRequest.Response> receiver = listener.onRequest(frame.endOffset(), text.get());
        responseReaders.add(response -> receiver.accept(toResponse(response)));
    }

    private Optional<String> findStepText(String name, List<String> words) {
        List<String> queued = queuedCommands;
        if (name.equals("MULTI")) {
            queuedCommands = new ArrayList<>();
            return Optional.empty();
        }
        if (name.equals("EXEC") || name.equals("DISCARD")) {
            queuedCommands = null;
        }
        if (SESSION_COMMANDS.contains(name)) {
            return Optional.empty();
        }
        if (queued == null) {
            return Optional.of(formatCommand(name, words));
        }
        if (name.equals("EXEC")) {
            return Optional.of("MULTI " + String.join("; ", queued) + "; EXEC");
        }
        queued.add(formatCommand(name, words));
        return Optional.empty();
    }

    /** Replaces a script with a prefix of its hash, which identifies it. */
    private static String formatCommand(String name, List<String> words) {
        if (!name.startsWith("EVAL") || words.size() < 2) {
            return Stream.concat(Stream.of(name), words.stream().skip(1)).collect(joining(" "));
        }
        String hash = name.startsWith("EVALSHA")
                ? words.get(1)
                : String.format(Locale.ROOT, "%08x", words.get(1).hashCode());
        return "%s#%s %s"
                .formatted(
                        name,
                        StringUtils.left(hash, SCRIPT_HASH_LENGTH),
                        String.join(" ", words.subList(Math.min(3, words.size()), words.size())))
                .strip();
    }

    private static String formatWord(@Nullable ByteBuffer bytes) {
        if (bytes == null) {
            return "nil";
        }
        String text = UTF_8.decode(bytes.duplicate()).toString();
        return text.matches("[^\\s'\\p{C}\uFFFD]+") ? text : WireValues.formatText(bytes.duplicate());
    }

    private void handleResponse(RespFramer.Frame frame) {
        if (frame.type() != '>' && !responseReaders.isEmpty()) {
            responseReaders.remove().accept(frame);
        }
    }

    private static ServerRequest.Response toResponse(RespFramer.Frame frame) {
        String text = frame.elements().stream().map(RedisDecoder::formatWord).collect(joining(", "));
        return frame.type() == '-' || frame.type() == '!'
                ? new ServerRequest.Response(
                        null,
                        Map.of(),
                        new ServerRequest.ServerError(0, "", "Redis: " + text),
                        /* inTransaction= */ false)
                : new ServerRequest.Response(
                        null, Map.of("reply", text.isEmpty() ? "empty" : text), null, /* inTransaction= */ false);
    }
}
