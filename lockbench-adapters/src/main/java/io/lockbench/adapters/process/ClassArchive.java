package io.lockbench.adapters.process;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A class data sharing (CDS) archive, which halves an instance's startup time. The first instance to exit writes it to
 * the jar's directory.
 */
final class ClassArchive {
    private static final AtomicBoolean RECORDING_CLAIMED = new AtomicBoolean();

    private final String classPath = System.getProperty("java.class.path");
    private final File archiveFile = new File(classPath + "." + Runtime.version() + ".jsa").getAbsoluteFile();
    private final File temporaryFile =
            new File(archiveFile + "." + ProcessHandle.current().pid());
    /** Whether this instance writes the archive. The JVM archives classes only from jars. */
    private final boolean isRecording = new File(classPath).isFile()
            && !archiveFile.exists()
            && requireNonNull(archiveFile.getParentFile()).canWrite()
            && !RECORDING_CLAIMED.getAndSet(true);

    List<String> getJvmOptions() {
        return isRecording
                ? List.of("-XX:ArchiveClassesAtExit=" + temporaryFile)
                : archiveFile.exists() ? List.of("-XX:SharedArchiveFile=" + archiveFile) : List.of();
    }

    /** If recording, requests a normal exit, during which the JVM writes the archive. Skipped on cancellation. */
    void saveArchive(ChildProcess instance) {
        boolean cancelled = Thread.currentThread().isInterrupted() || Shutdown.isInProgress();
        if (isRecording
                && (cancelled
                        || !instance.isReady()
                        || !instance.requestExit()
                        || !temporaryFile.renameTo(archiveFile))) {
            instance.close();
            var _ = temporaryFile.delete();
        }
    }
}
