package io.lockbench.adapters.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class UserCommandTest {
    @TempDir
    private Path directory;

    @Test
    void killsProgramAndItsChildrenAtTheTimeout() throws IOException {
        List<String> command = List.of("sh", "-c", "sleep 600 & echo $! > child; wait");

        assertThatThrownBy(
                        () -> UserCommand.runCommand("reset", command, directory, Duration.ofSeconds(1), line -> line))
                .hasMessageContaining("did not end within 1s");

        long childId =
                Long.parseLong(Files.readString(directory.resolve("child")).strip());
        // A killed process that nothing has reaped yet has no command.
        assertThat(ProcessHandle.of(childId).flatMap(child -> child.info().command()))
                .isEmpty();
    }

    @Test
    void namesProgramThatDoesNotExist() {
        assertThatThrownBy(() -> UserCommand.runCommand(
                        "reset", List.of("./missing"), directory, Duration.ofSeconds(20), line -> line))
                .hasMessageContainingAll("exit code 127", "missing");
    }
}
