package io.lockbench.domain;

/** A service that LockBench started exited during a trial. This is a failure of the code under test, not of the environment. */
public final class ServiceExitedException extends RuntimeException {
    public ServiceExitedException(String description) {
        super("under load, " + description);
    }
}
