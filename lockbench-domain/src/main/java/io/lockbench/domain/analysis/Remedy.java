package io.lockbench.domain.analysis;

import java.util.List;

/** A way to remove a {@link Cause}. */
public sealed interface Remedy {
    /** A variant of the same run and load that does not have the cause. */
    record UnaffectedVariant(String variantName) implements Remedy {}

    /** Repeat a run that has no command line, with {@code assignments} of the form {@code key=value}. */
    record ChangeSettings(List<String> assignments) implements Remedy {}

    /** Run the command line {@code arguments}, which repeats the run with changed settings. */
    record RunCommand(List<String> arguments) implements Remedy {}
}
