package io.lockbench.adapters.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.EnvironmentException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The output of one instance of a started service. It stays in memory until {@link #saveFile}, because masking would
 * take CPU time from the storm, and a service may print a token before LockBench has captured it. Thread-safe.
 */
public final class ServiceLog {
    static final String NOTE_PREFIX = "[lockbench] ";

    /** Longer than the text that a redactor shows, so that no secret is cut before it is masked. */
    private static final int MAX_LINE_BYTES = 4096;

    /** Enough for the message of an exception that precedes a short stack trace. */
    private static final int SHOWN_LINE_COUNT = 20;

    private static final Pattern CONTROL_SEQUENCE = Pattern.compile("\\e\\[[\\d;?]*[A-Za-z]|[\\p{Cc}&&[^\\t]]");
    private static final Pattern STACK_FRAME = Pattern.compile("\\s+(at |\\.\\.\\. \\d+ ).*");

    private final Path file;
    private final UnaryOperator<String> redactor;
    private final Object unmaskedLock = new Object();
    private final BoundedLines maskedLines = new BoundedLines();
    private BoundedLines unmaskedLines = new BoundedLines();

    /** {@code redactor} masks the secrets in one line. */
    public ServiceLog(Path file, UnaryOperator<String> redactor) {
        this.file = file;
        this.redactor = redactor;
    }

    /** Adds a line of LockBench's own. */
    void addNote(String text) {
        addLine(NOTE_PREFIX + text);
    }

    private void addLine(String line) {
        synchronized (unmaskedLock) {
            unmaskedLines.addLine(line);
        }
    }

    /** Blocks until {@code output} closes. */
    void readOutput(InputStream output) {
        byte[] buffer = new byte[1 << 16];
        byte[] line = new byte[MAX_LINE_BYTES];
        int lineLength = 0;
        try (output) {
            for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
                for (int index = 0; index < count; index++) {
                    if (buffer[index] == '\n') {
                        addLine(new String(line, 0, lineLength, UTF_8));
                        lineLength = 0;
                    } else if (lineLength < MAX_LINE_BYTES) {
                        line[lineLength++] = buffer[index];
                    }
                }
            }
        } catch (IOException e) {
            // Killing the process closes its output.
        }
        if (lineLength > 0) {
            addLine(new String(line, 0, lineLength, UTF_8));
        }
    }

    /** Masks the new lines, and rewrites the file if there are any. */
    synchronized void saveFile() {
        BoundedLines newLines;
        synchronized (unmaskedLock) {
            newLines = unmaskedLines;
            unmaskedLines = new BoundedLines();
        }
        if (newLines.isEmpty()) {
            return;
        }
        maskedLines.addLines(
                newLines, line -> redactor.apply(CONTROL_SEQUENCE.matcher(line).replaceAll("")));
        // Unlike a channel, this stream also works on an interrupted thread.
        try (OutputStream output = new FileOutputStream(file.toFile())) {
            output.write((String.join("\n", maskedLines.listLines()) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new EnvironmentException("cannot write " + file, e);
        }
    }

    /** Saves the file, and describes the last lines since the last note. Omits stack frames, which would displace their message. */
    synchronized String describeLastOutput() {
        saveFile();
        List<String> lastLines = maskedLines.listLines().reversed().stream()
                .takeWhile(line -> !line.startsWith(NOTE_PREFIX))
                .filter(line -> !line.isBlank() && !STACK_FRAME.matcher(line).matches())
                .limit(SHOWN_LINE_COUNT)
                .toList();
        return "Its log is %s. %s".formatted(file, ServerExit.formatOutput(lastLines.reversed()));
    }
}
