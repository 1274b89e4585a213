package io.lockbench.adapters.process;

/** A process that a fault can pause, kill and restart on the same port. */
public interface FaultableProcess {
    /** Sends SIGSTOP. Returns an action that sends SIGCONT. */
    Runnable pauseProcess();

    /** Sends SIGKILL. */
    void killProcess();

    /** Starts the process again, and waits until it is ready. */
    void restartProcess();
}
