package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import io.lockbench.domain.workload.stock.strategy.Strategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShowCommandTest {
    private static final Path RECIPE_DIRECTORY =
            LaunchedProcess.CHECKOUT.resolve("examples/spring-shop/src/main/java/com/example/shop/recipes");

    @ParameterizedTest
    @CsvSource(textBlock = """
            ATOMIC_UPDATE,        AtomicUpdate,       true
            gated-pessimistic,    GatedRowLock,       true
            RESERVE_THEN_CONFIRM, ReserveThenConfirm, true
            OPTIMISTIC,           OptimisticRetry,    true
            REDIS_FENCED,         FencedRedisLock,    true
            COMBINING,            Combining,          true
            NO_LOCK,              AtomicUpdate,       false
            PESSIMISTIC,          GatedRowLock,       false
            SERIALIZABLE,         OptimisticRetry,    false
            REDLOCK,              FencedRedisLock,    false
            REDIS_LUA,            Combining,          false
            """)
    void printsSourceOfOwnOrNearestRecipe(String strategy, String className, boolean hasOwnRecipe) throws IOException {
        String output = Cli.runCommand("show", strategy).out();

        assertThat(output).endsWith(Files.readString(RECIPE_DIRECTORY.resolve(className + ".java")));
        assertThat(output.contains("has no recipe")).isNotEqualTo(hasOwnRecipe);
    }

    @Test
    void printsSummaryOfEveryStrategy() {
        assertThat(Strategies.listNames())
                .allSatisfy(
                        name -> assertThat(Cli.runCommand("show", name).out()).startsWith(name + ": "));
    }

    @Test
    void printsSafetyAndFailureModes() {
        assertThat(Cli.runCommand("show", "SYNCHRONIZED").out())
                .contains("safe on one instance only", "can lose data after a lost connection");
        assertThat(Cli.runCommand("show", "NO_LOCK").out()).contains("UNSAFE").doesNotContain("none known");
    }

    @Test
    void nameOfBothScenarioAndStrategyMeansScenarioUnlessSpelledAsStrategy() {
        assertThat(Cli.runCommand("show", "named_lock").out()).contains("question:");
        assertThat(Cli.runCommand("show", "NAMED_LOCK").out()).startsWith("NAMED_LOCK: ");
    }

    @ParameterizedTest
    @CsvSource({"bled, bleed", "combinig, COMBINING"})
    void suggestsClosestScenarioOrStrategy(String input, String expectedName) {
        Cli result = Cli.runCommand("show", input);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("unknown scenario or strategy", "Did you mean '" + expectedName + "'?");
    }
}
