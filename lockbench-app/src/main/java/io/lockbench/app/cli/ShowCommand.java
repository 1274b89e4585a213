package io.lockbench.app.cli;

import io.lockbench.adapters.report.FailureModeFormatter;
import io.lockbench.adapters.report.TextReport;
import io.lockbench.app.bootstrap.BuiltInScenarios;
import io.lockbench.domain.Names;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import io.lockbench.domain.workload.stock.strategy.StrategyType;
import io.lockbench.domain.workload.stock.strategy.Traits;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Print a built-in scenario's YAML, or how to write a strategy in Spring.")
final class ShowCommand extends Subcommand {
    /** Scenarios come first, so that NAMED_LOCK and EARLY_UNLOCK mean the strategy only in exactly that spelling. */
    private static final List<String> NAMES = Stream.concat(
                    BuiltInScenarios.ALL_NAMES.stream(), Strategies.listNames().stream())
            .toList();

    /** The completion candidates for a scenario or strategy name. */
    static final class NameCandidates implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return NAMES.iterator();
        }
    }

    @Parameters(
            paramLabel = "SCENARIO|STRATEGY",
            completionCandidates = NameCandidates.class,
            description = "A name from 'lockbench list'.")
    private String requestedName = "";

    @Override
    public Integer call() {
        String name = Names.resolveName("scenario or strategy", requestedName, NAMES);
        if (BuiltInScenarios.ALL_NAMES.contains(name)) {
            getOut().println(BuiltInScenarios.readYaml(name).stripTrailing());
        } else {
            printStrategy(Strategies.findByName(name));
        }
        return ExitCodes.OK;
    }

    private void printStrategy(StrategyType strategy) {
        Traits traits = strategy.traits();
        printField(strategy.name() + ": ", strategy.summary());
        printField("  Safety:         ", describeSafety(traits.safety()));
        printField("  Failure modes:  ", describeFailureModes(traits));
        printField("  Holds:          ", describeHolds(traits));
        printField("  Needs:          ", describeResource(traits.requiredResource()));
        getOut().println();

        Recipe recipe = Recipe.findNearest(strategy);
        String introduction = recipe.implementsStrategy(strategy)
                ? "In Spring and JPA,"
                : "%s has no recipe. The nearest recommended strategy is %s. In Spring and JPA,"
                        .formatted(strategy.name(), recipe);
        printField("", introduction + " from examples/spring-shop (docs/recipes.md explains it):");
        getOut().println();
        getOut().println(recipe.readSource().stripTrailing());
    }

    private void printField(String label, String text) {
        getOut().println(TextReport.wrapText(text, label, " ".repeat(label.length())));
    }

    private static String describeSafety(Traits.Safety safety) {
        return switch (safety) {
            case UNSAFE -> "UNSAFE, even on one instance";
            case ONE_PROCESS -> "safe on one instance only";
            case ACROSS_PROCESSES -> "safe on any number of instances";
        };
    }

    private static String describeFailureModes(Traits traits) {
        if (traits.safety() == Traits.Safety.UNSAFE) {
            return "concurrent orders corrupt the stock, with no fault";
        }
        return traits.failureModes().isEmpty()
                ? "none known"
                : FailureModeFormatter.formatDataLoss(traits.failureModes());
    }

    private static String describeHolds(Traits traits) {
        return (traits.holdConcurrency() == Traits.HoldConcurrency.EXCLUSIVE ? "exclusive per product" : "may overlap")
                + (traits.holdsBeforeSecuringStock() ? "; an order can be sold out after its hold" : "");
    }

    private static String describeResource(Traits.RequiredResource resource) {
        return switch (resource) {
            case NONE -> "only the database";
            case SLOTS -> "several stock rows per product";
            case RESERVATIONS -> "a table of reservations, and a task that expires them";
            case REDIS_LOCK -> "Redis, for a lock";
            case THREE_REDIS_NODES -> "three Redis nodes";
            case REDIS_COUNTER -> "Redis, for a stock counter";
        };
    }
}
