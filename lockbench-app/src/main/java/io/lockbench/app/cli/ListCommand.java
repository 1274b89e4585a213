package io.lockbench.app.cli;

import io.lockbench.adapters.report.TextReport;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyType;
import io.lockbench.domain.workload.stock.strategy.Traits;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the built-in scenarios and the strategies.")
final class ListCommand extends Subcommand {
    private static final int NAME_WIDTH = 22;

    @Override
    public Integer call() {
        getOut().println("Scenarios (lockbench run NAME, lockbench show NAME)");
        for (String name : BuiltInScenarios.NAMES) {
            printEntry(name, BuiltInScenarios.getSource(name).getQuestion());
        }
        getOut().println();
        getOut().println("Explorations (lockbench explore NAME, which also takes the sql scenarios above)");
        BuiltInScenarios.EXPLORE_ONLY_NAMES.forEach(
                name -> printEntry(name, BuiltInScenarios.getSource(name).getQuestion()));
        getOut().println();
        getOut().println("Strategies (--strategy A,B; lockbench show NAME)");
        for (StrategyType type : Strategies.ALL) {
            printEntry(type.name(), type.summary() + " (" + describeTraits(type.traits()) + ")");
        }
        getOut().println(TextReport.wrapText(
                "A strategy marked 'hold before stock' runs the hold before the stock is secured. If the hold is a payment, it may charge a card and then answer \"sold out\".",
                "  ",
                "  "));
        getOut().println();
        getOut().println("Anti-patterns that scenarios compare with their fix");
        Strategies.EXAMPLES.forEach(type -> printEntry(type.name(), type.summary()));
        return ExitCodes.OK;
    }

    private void printEntry(String name, String text) {
        String label = "  " + name + " ".repeat(Math.max(1, NAME_WIDTH - name.length()));
        getOut().println(TextReport.wrapText(text, label, " ".repeat(label.length())));
    }

    private static String describeTraits(Traits traits) {
        String safety = switch (traits.safety()) {
            case UNSAFE -> "UNSAFE";
            case ONE_PROCESS -> "safe in one process only";
            case ACROSS_PROCESSES -> "safe";
        };
        return safety
                + (traits.failureModes().isEmpty()
                        ? ""
                        : ", but not through "
                                + Formats.formatList(traits.failureModes().stream()
                                        .map(Names::toExternalName)
                                        .toList()))
                + (traits.holdConcurrency() == Traits.HoldConcurrency.OVERLAPPING ? ", holds overlap" : "")
                + (traits.holdsBeforeSecuringStock() ? ", hold before stock" : "")
                + (traits.durable() ? "" : ", not durable")
                + (traits.needsRedis() ? ", uses Redis" : "");
    }
}
