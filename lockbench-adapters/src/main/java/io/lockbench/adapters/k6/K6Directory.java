package io.lockbench.adapters.k6;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.experiment.Result;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** A directory of k6 output. One file has the checksum of each file that its result was built from. */
public final class K6Directory {
    private static final String CHECKSUM_FILE_NAME = "k6-checksums.properties";

    private final Path path;
    private final Path resultFile;

    public K6Directory(Path path, Path resultFile) {
        this.path = path;
        this.resultFile = resultFile;
    }

    /** Builds the result and passes it to {@code store}, if the directory has none or has new k6 output. */
    public void importNewOutput(Consumer<Result> store) {
        boolean hasResult = Files.exists(resultFile);
        Path checksumFile = path.resolve(CHECKSUM_FILE_NAME);
        if (hasResult && !Files.exists(checksumFile)) {
            return;
        }
        Properties checksums = computeChecksums();
        if (hasResult && !hasNewOutput(readChecksums(checksumFile), checksums)) {
            return;
        }
        if (checksums.isEmpty()) {
            throw new InvalidInputException(
                    path + " contains neither a result.json nor k6 output (*.json or *.json.gz)");
        }
        store.accept(K6Results.readResult(checksums.stringPropertyNames().stream()
                .sorted()
                .map(path::resolve)
                .toList()));
        try (OutputStream output = Files.newOutputStream(checksumFile)) {
            checksums.store(output, "The CRC32C of each file that result.json includes");
        } catch (IOException e) {
            throw new EnvironmentException("cannot write " + checksumFile, e);
        }
    }

    private static Properties readChecksums(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            Properties checksums = new Properties();
            checksums.load(input);
            return checksums;
        } catch (IOException e) {
            throw new EnvironmentException("cannot read " + file, e);
        }
    }

    /**
     * Returns whether a file was added or changed after the import. Throws {@link InvalidInputException} if
     * another was also removed, because a new result would then lose its trial.
     */
    private boolean hasNewOutput(Properties imported, Properties current) {
        if (imported.entrySet().containsAll(current.entrySet())) {
            return false;
        }
        List<String> missingNames = imported.stringPropertyNames().stream()
                .sorted()
                .filter(name -> !current.containsKey(name))
                .toList();
        if (!missingNames.isEmpty()) {
            throw new InvalidInputException(
                    "%s has new k6 output, but its result.json also includes %s, which is missing. Move the new output to another directory, or delete result.json"
                            .formatted(path, missingNames.getFirst()));
        }
        return true;
    }

    private Properties computeChecksums() {
        try (Stream<Path> entries = Files.list(path)) {
            Properties checksums = new Properties();
            entries.filter(file -> !file.equals(resultFile))
                    .map(file -> file.getFileName().toString())
                    .filter(name -> name.matches(".*\\.json(\\.gz)?"))
                    .forEach(
                            name -> checksums.setProperty(name, Long.toHexString(computeChecksum(path.resolve(name)))));
            return checksums;
        } catch (IOException _) {
            throw new InvalidInputException(path + " is not a readable directory");
        }
    }

    private static long computeChecksum(Path file) {
        try (CheckedInputStream input = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            input.transferTo(OutputStream.nullOutputStream());
            return input.getChecksum().getValue();
        } catch (IOException e) {
            throw new InvalidInputException("cannot read %s: %s".formatted(file, e));
        }
    }
}
