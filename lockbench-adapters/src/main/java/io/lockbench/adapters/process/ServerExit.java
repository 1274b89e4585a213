package io.lockbench.adapters.process;

import io.lockbench.domain.EnvironmentException;
import java.util.List;

/** The exit of a private server that LockBench did not kill. */
record ServerExit(int exitCode, List<String> lastLines) {
    EnvironmentException toFailure(String serverName) {
        return new EnvironmentException("the private %s server exited unexpectedly (exit code %s). %s"
                .formatted(serverName, exitCode, formatOutput(lastLines)));
    }

    static String formatOutput(List<String> lines) {
        return lines.isEmpty() ? "The process wrote no output." : "Last output lines:\n  " + String.join("\n  ", lines);
    }
}
