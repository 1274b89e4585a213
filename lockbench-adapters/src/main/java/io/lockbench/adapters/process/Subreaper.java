package io.lockbench.adapters.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Makes this process the parent of its orphaned descendants, so that a daemon stays in its process tree. Does nothing
 * except on Linux. See PR_SET_CHILD_SUBREAPER(2const).
 */
final class Subreaper {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int WNOHANG = 1;

    private final @Nullable MethodHandle waitpid;

    private Subreaper(@Nullable MethodHandle waitpid) {
        this.waitpid = waitpid;
    }

    static Subreaper registerCurrentProcess() {
        if (!Processes.IS_LINUX) {
            return new Subreaper(null);
        }
        callFunction(
                findFunction(
                        "prctl",
                        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG),
                        Linker.Option.firstVariadicArg(1)),
                PR_SET_CHILD_SUBREAPER,
                1L);
        return new Subreaper(findFunction("waitpid", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT)));
    }

    /** Has no effect on a process that is running or is not a child. */
    void reapIfExited(ProcessHandle process) {
        if (waitpid != null) {
            callFunction(waitpid, (int) process.pid(), MemorySegment.NULL, WNOHANG);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle findFunction(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor, options);
    }

    private static void callFunction(MethodHandle function, Object... arguments) {
        try {
            function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("a call of the C library failed", e);
        }
    }
}
