package io.lockbench.app.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lockbench.adapters.process.ServerChoice;
import io.lockbench.adapters.process.Servers;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.bootstrap.ShopRepository;
import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.VariantSummary;
import io.lockbench.domain.experiment.Settings;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.load.TrialLoad;
import io.lockbench.domain.metrics.Estimate;
import io.lockbench.domain.metrics.Reads;
import io.lockbench.domain.metrics.Writes;
import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.StockSpec;
import io.lockbench.domain.workload.order.OrderFactory;
import io.lockbench.domain.workload.order.OrderHistory;
import io.lockbench.domain.workload.order.OrderTarget;
import io.lockbench.domain.workload.order.ShopId;
import io.lockbench.domain.workload.stock.StockAuditor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.util.FileSystemUtils;

/** State shared by the benchmarks: private servers, a temporary directory, external commands and the result table. */
final class BenchmarkContext implements AutoCloseable {
    static final int ROUND_COUNT = 5;
    static final String LAUNCHER_PATH =
            Path.of(System.getProperty("checkout"), "lockbench").toString();

    final Servers servers = new Servers(ServerChoice.DEFAULT);
    final Path tempDirectory;
    boolean allTargetsMet = true;

    /** A command's output, its wall-clock time, and its CPU time including child processes. */
    record CommandResult(String output, double seconds, double cpuSeconds) {
        double parseNumber(String regex) {
            Matcher matcher = Pattern.compile(regex).matcher(output);
            if (!matcher.find()) {
                throw new IllegalStateException("the output has no match for '" + regex + "':\n" + output);
            }
            return Double.parseDouble(matcher.group(1));
        }
    }

    BenchmarkContext() {
        try {
            this.tempDirectory = Files.createTempDirectory("lockbench-bench");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Settings parseSettings(String yaml) {
        return ScenarioSource.ofBuiltIn("bench", yaml)
                .resolveScenario(Overrides.NONE)
                .variants()
                .getFirst()
                .settings();
    }

    /**
     * Runs one discarded warm-up round and {@code ROUND_COUNT} measured rounds, rotating the order of {@code
     * benchmarks} in each. Returns the samples, indexed by benchmark and then by round.
     */
    static double[][] measureInterleaved(DoubleSupplier... benchmarks) {
        return measureInterleaved(ROUND_COUNT, benchmarks);
    }

    static double[][] measureInterleaved(int roundCount, DoubleSupplier... benchmarks) {
        double[][] samples = new double[benchmarks.length][roundCount];
        for (int round = -1; round < roundCount; round++) {
            for (int offset = 0; offset < benchmarks.length; offset++) {
                int index = Math.floorMod(offset + round, benchmarks.length);
                samples[index][Math.max(0, round)] = benchmarks[index].getAsDouble();
            }
        }
        return samples;
    }

    /** Returns the mean of the per-round ratios, so that drift in machine speed cancels out. */
    static Estimate estimateRatio(double[] numerators, double[] denominators) {
        return Estimate.meanOf(IntStream.range(0, numerators.length)
                .mapToDouble(round -> numerators[round] / denominators[round])
                .toArray());
    }

    static String formatMean(double... samples) {
        return Formats.formatRounded(Estimate.meanOf(samples).value());
    }

    void checkAtLeast(String label, Estimate measured, String unit, double target) {
        printResultRow(label, measured, unit, "≥ " + Formats.formatExact(target), measured.value() >= target);
    }

    void checkAtMost(String label, Estimate measured, String unit, double target) {
        printResultRow(label, measured, unit, "≤ " + Formats.formatExact(target), measured.value() <= target);
    }

    private void printResultRow(String label, Estimate measured, String unit, String target, boolean targetMet) {
        allTargetsMet &= targetMet;
        DoubleFunction<String> format = value ->
                measured.value() < 10 ? String.format(Locale.ROOT, "%.2f", value) : Formats.formatRounded(value);
        String interval = measured.trials() < 2 ? "" : " ± " + format.apply(measured.getMargin());
        System.out.println("| %s | %s%s%s | %s%s%s |"
                .formatted(
                        label,
                        format.apply(measured.value()),
                        interval,
                        unit,
                        target,
                        unit,
                        targetMet ? "" : ": **missed**"));
    }

    /** Copies the script resource {@code name} to the temporary directory and returns its path. */
    String extractScript(String name) {
        try (InputStream text = BenchmarkContext.class.getResourceAsStream("/bench/" + name)) {
            return writeFile(name, new String(text.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String writeFile(String name, String text) {
        try {
            return Files.writeString(tempDirectory.resolve(name), text).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CommandResult runCommand(Map<String, String> environment, String... command) {
        return runCommand(environment, _ -> {}, command);
    }

    CommandResult runCommand(Map<String, String> environment, Consumer<String> onLine, String... command) {
        List<String> timedCommand =
                new ArrayList<>(List.of("bash", "-c", "TIMEFORMAT='took %R, user %U, system %S'; time \"$@\"", "bash"));
        timedCommand.addAll(List.of(command));
        ProcessBuilder builder = new ProcessBuilder(timedCommand)
                .directory(tempDirectory.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        builder.environment().put("LC_NUMERIC", "C");
        try (BufferedReader reader = builder.start().inputReader(UTF_8)) {
            CommandResult untimedResult =
                    new CommandResult(reader.lines().peek(onLine).collect(joining("\n")), 0, 0);
            return new CommandResult(
                    untimedResult.output(),
                    untimedResult.parseNumber("took (\\S+), user "),
                    untimedResult.parseNumber(", user (\\S+),") + untimedResult.parseNumber(", system (\\S+)"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the variant summaries of a launcher run. Throws if it has no results or a strategy declared safe failed
     * its audit.
     */
    List<VariantSummary> readSummaries(CommandResult result) {
        Path runDirectory = tempDirectory.resolve(result.output().replaceFirst("(?s).*Results: (\\S+).*", "$1"));
        if (!result.output().contains("Results: ") || result.output().contains("though it is declared safe")) {
            throw new IllegalStateException(result.output());
        }
        return Assessment.of(new RunDirectory(runDirectory).readResult()).rows();
    }

    /** Runs one storm from this JVM. Throws unless the audit passes and every order is placed. */
    static Writes runAuditedStorm(ShopRepository shops, ShopId id, Settings settings, OrderTarget target) {
        OrderHistory history = new OrderHistory(settings.getStock());
        TrialLoad load = settings.createLoad(1);
        Writes writes = load.runStorm(target, new OrderFactory(settings.getStock(), load), history, Reads.createEmpty())
                .join()
                .writes();
        Audit audit = shops.readFinalSnapshot(
                id,
                ((StockSpec) settings.workload()).shop(),
                snapshot -> StockAuditor.auditTrial(settings.getStock(), history, snapshot));
        if (audit.hasViolations() || writes.countByStatus(Status.PLACED) != writes.offered()) {
            throw new IllegalStateException(audit + " " + writes.reasons());
        }
        return writes;
    }

    static double measureOnNewShop(ShopRepository shops, Settings settings, ToDoubleFunction<ShopId> benchmark) {
        ShopId id = shops.createShop(((StockSpec) settings.workload()).shop());
        try {
            return benchmark.applyAsDouble(id);
        } finally {
            shops.removeShop(id, ((StockSpec) settings.workload()).shop());
        }
    }

    @Override
    public void close() {
        servers.close();
        FileSystemUtils.deleteRecursively(tempDirectory.toFile());
    }

    /** Returns the value of "placed" that {@code scriptName} prints, per CPU-second, without k6's startup and shutdown. */
    double measureK6(String scriptName, Map<String, String> variables, int durationSeconds) {
        CommandResult loadResult = runK6(scriptName, variables, durationSeconds + "s");
        return loadResult.parseNumber("placed (\\d+)")
                / (loadResult.cpuSeconds() - runK6(scriptName, variables, "").cpuSeconds());
    }

    private CommandResult runK6(String scriptName, Map<String, String> variables, String duration) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.putAll(Map.of("DURATION", duration, "K6_AUTO_EXTENSION_RESOLUTION", "false"));
        return runCommand(
                environment,
                System.getProperty("k6"),
                "run",
                "--quiet",
                "--no-usage-report",
                "--address=",
                extractScript(scriptName));
    }
}
