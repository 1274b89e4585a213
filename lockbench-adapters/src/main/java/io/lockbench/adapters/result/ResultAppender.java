package io.lockbench.adapters.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.experiment.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code result.json} atomically after each trial, at a cost proportional to the size of that trial. Uses
 * double buffering: the missing trials are appended to a standby file, and then the two files swap names. Not
 * thread-safe.
 */
public final class ResultAppender implements AutoCloseable {
    /** {@code trials} is the last property. */
    private static final byte[] SUFFIX = {']', '}'};

    private final Path resultFile;
    private final Path standbyFile;
    private final Path linkFile;
    /** The content of the result file and of the standby file; null if unknown. */
    private @Nullable Result publishedResult;

    private @Nullable Result standbyResult;

    public ResultAppender(RunDirectory directory) {
        this.resultFile = directory.getResultFile();
        this.standbyFile = resultFile.resolveSibling(".result.json.standby");
        this.linkFile = resultFile.resolveSibling(".result.json.link");
    }

    /** Saves {@code result}. The whole file is rewritten if anything but new trials differs from the saved result. */
    public void saveResult(Result result) {
        try {
            updateStandbyFile(result);
            boolean linked = linkPublishedFile();
            Files.move(standbyFile, resultFile, StandardCopyOption.ATOMIC_MOVE);
            if (linked) {
                Files.move(linkFile, standbyFile, StandardCopyOption.ATOMIC_MOVE);
            }
            standbyResult = linked ? publishedResult : null;
            publishedResult = result;
        } catch (IOException e) {
            standbyResult = null;
            publishedResult = null;
            throw new EnvironmentException("cannot write " + resultFile, e);
        }
    }

    private void updateStandbyFile(Result result) throws IOException {
        Result header = result.withTrials(List.of());
        int retainedTrialCount = standbyResult != null && isPrefix(standbyResult, result)
                ? standbyResult.trials().size()
                : 0;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (retainedTrialCount == 0) {
            byte[] json = ResultCodec.encodeResult(header).getBytes(UTF_8);
            bytes.write(json, 0, json.length - SUFFIX.length);
        }
        for (int index = retainedTrialCount; index < result.trials().size(); index++) {
            if (index > 0) {
                bytes.write(',');
            }
            bytes.writeBytes(ResultCodec.encodeTrial(result.trials().get(index)).getBytes(UTF_8));
        }
        bytes.writeBytes(SUFFIX);
        // Unlike a FileChannel, this is not closed by an interrupt.
        try (RandomAccessFile file = new RandomAccessFile(standbyFile.toFile(), "rw")) {
            file.setLength(retainedTrialCount == 0 ? 0 : file.length() - SUFFIX.length);
            file.seek(file.length());
            file.write(bytes.toByteArray());
            file.getFD().sync();
        }
    }

    /** Returns false on a file system without hard links, where each save then writes the whole result. */
    private boolean linkPublishedFile() {
        try {
            Files.createLink(linkFile, resultFile);
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }

    /** Deletes the standby file and the temporary hard link. */
    @Override
    public void close() {
        var _ = standbyFile.toFile().delete();
        var _ = linkFile.toFile().delete();
    }

    private static boolean isPrefix(Result earlier, Result result) {
        return earlier.equals(result.withTrials(
                result.trials().stream().limit(earlier.trials().size()).toList()));
    }
}
