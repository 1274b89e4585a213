package io.lockbench.app.cli;

import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import java.util.Iterator;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = {
            "Print completion for bash or zsh.",
            "In bash: eval \"$(lockbench completion)\"",
            "In zsh: source <(lockbench completion)"
        })
final class CompletionCommand extends Subcommand {
    /** The completion candidates for a scenario name. */
    static final class ScenarioNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return BuiltInScenarios.ALL_NAMES.iterator();
        }
    }

    /** The completion candidates for a strategy name. */
    static final class StrategyNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Strategies.listNames().iterator();
        }
    }

    @Override
    public Integer call() {
        getOut().println(AutoComplete.bash("lockbench", new CommandLine(new Main())));
        return ExitCodes.OK;
    }
}
