package io.lockbench.adapters.process;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * A child process that can be killed and restarted on the same port. The monitor is not held while waiting for
 * readiness.
 */
public final class RestartableProcess implements FaultableProcess {
    private final Supplier<ChildProcess> launcher;
    private volatile ChildProcess child;
    private boolean terminated;

    /** @param launcher starts the process again, without waiting for it */
    RestartableProcess(ChildProcess initialProcess, Supplier<ChildProcess> launcher) {
        this.child = initialProcess;
        this.launcher = launcher;
    }

    @Override
    public synchronized void killProcess() {
        child.close();
    }

    /** Ends the process and rejects any later restart. */
    synchronized void terminateProcess() {
        terminated = true;
        child.terminateProcess();
    }

    /**
     * Restarts the process and waits until it is ready. An interrupt ends the wait but not the startup, since other
     * runs may share the server.
     */
    @Override
    public void restartProcess() {
        relaunchProcess().waitUntilReady();
    }

    private synchronized ChildProcess relaunchProcess() {
        if (terminated) {
            throw new CancellationException("the process was terminated");
        }
        killProcess();
        child = launcher.get();
        return child;
    }

    @Override
    public Runnable pauseProcess() {
        return child.pauseProcess();
    }
}
