package io.lockbench.adapters.process;

import io.lockbench.domain.ShellCommands;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The command line and the environment variables of one instance, with their placeholders resolved. */
public record ServiceLaunch(int port, List<String> command, Map<String, String> variables, Path directory) {
    /** Omits the variables, which hold passwords. */
    @Override
    public String toString() {
        return ShellCommands.formatCommand(command);
    }
}
