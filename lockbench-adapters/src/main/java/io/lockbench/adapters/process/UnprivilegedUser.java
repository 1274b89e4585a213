package io.lockbench.adapters.process;

import io.lockbench.domain.EnvironmentException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** The user nobody, which runs PostgreSQL when LockBench runs as root, because PostgreSQL refuses to run as root. */
final class UnprivilegedUser {
    /** Replaces root's cache directory, which other users cannot reach. scripts/lib/tools.sh has the same path. */
    static final Path CACHE_DIRECTORY = Path.of("/var/cache/lockbench-postgresql");

    private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(20);
    private static final int USER_AND_GROUP_ID = 65_534;

    /** Root's environment is cleared, because other processes of this user could read it. */
    static final List<String> COMMAND_PREFIX = List.of(
            "setpriv",
            "--reuid=" + USER_AND_GROUP_ID,
            "--regid=" + USER_AND_GROUP_ID,
            "--clear-groups",
            "--no-new-privs",
            "--reset-env");

    static final String HINT =
            "as root, LockBench runs PostgreSQL as the user nobody; run it as another user to avoid that";

    private UnprivilegedUser() {}

    /** Returns whether LockBench runs as root on Linux. */
    static boolean isRequired() {
        try {
            return Processes.IS_LINUX
                    && Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
        } catch (IOException e) {
            throw new EnvironmentException("cannot read the user id from /proc/self", e);
        }
    }

    /** Creates {@link #CACHE_DIRECTORY}, readable by all users whatever the umask. An existing directory is unchanged. */
    static void createCacheDirectory() {
        try {
            Files.setPosixFilePermissions(
                    Files.createDirectory(CACHE_DIRECTORY), PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (FileAlreadyExistsException e) {
            // The installer or an earlier run has created it.
        } catch (IOException e) {
            throw new EnvironmentException("cannot create %s (%s)".formatted(CACHE_DIRECTORY, HINT), e);
        }
    }

    static void transferOwnership(Path path) {
        try {
            Files.setAttribute(path, "unix:uid", USER_AND_GROUP_ID, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw new EnvironmentException("cannot change the owner of %s (%s)".formatted(path, HINT), e);
        }
    }

    static void checkCanExecute(Path executable) {
        if (Processes.readOutput(
                        Processes.appendArguments(COMMAND_PREFIX, "test", "-x", executable.toString()), CHECK_TIMEOUT)
                .isEmpty()) {
            throw new EnvironmentException(
                    "the user nobody cannot execute it, or setpriv from util-linux is missing (%s)".formatted(HINT));
        }
    }
}
