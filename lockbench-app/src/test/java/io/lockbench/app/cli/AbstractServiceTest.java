package io.lockbench.app.cli;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.VariantSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scenario from docs/your-service.md against a {@link TestService}. */
abstract class AbstractServiceTest {
    /** A closed loop without a probe has no schedule lag, so trial validity does not depend on machine speed. */
    static final String SMALL_RUN_OPTIONS =
            "--set storm.orders=30 --set storm.writers=15 --set probe.rate=0 --set repeats=1 --set warmup=0s ";

    static final String LOOKUP_OPTIONS = "--set service.order.path=/orders/${order} ";

    @TempDir
    Path directory;

    private int runCount;

    Cli runScenario(TestService service, String options) throws IOException {
        String documentedYaml = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(LaunchedProcess.CHECKOUT.resolve("docs/your-service.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        Path file = Files.writeString(
                directory.resolve("mine.yaml"), documentedYaml.replace("9000", String.valueOf(service.getPort())));
        List<String> arguments = new ArrayList<>(List.of(
                "run",
                file.toString(),
                "--out",
                directory.resolve("run-" + ++runCount).toString()));
        arguments.addAll(List.of(options.strip().split(" ", -1)));
        return Cli.runCommand(arguments.toArray(String[]::new));
    }

    VariantSummary readLatestSummary() {
        return Assessment.of(Cli.readResult(directory.resolve("run-" + runCount)))
                .rows()
                .getFirst();
    }
}
