package io.lockbench.app.cli;

import io.lockbench.adapters.scenario.ScenarioSchema;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Print a JSON Schema of scenario files, for your editor.")
final class SchemaCommand extends Subcommand {
    @Override
    public Integer call() {
        getOut().println(ScenarioSchema.generateJson());
        return ExitCodes.OK;
    }
}
