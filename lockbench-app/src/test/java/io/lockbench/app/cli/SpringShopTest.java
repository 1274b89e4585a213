package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the scenarios of examples/spring-shop with its documented command. Their expectations are the assertions. */
class SpringShopTest {
    @TempDir
    private Path directory;

    static Stream<Arguments> listScenariosAndEngines() {
        return Stream.of("smoke", "strategies", "mistakes", "scale-out", "pause", "diagnosis", "explore")
                .flatMap(scenario -> Stream.of("mysql", "postgresql").map(engine -> Arguments.of(scenario, engine)));
    }

    /** The reduced test uses the engine that starts faster. */
    @Test
    void recipesPassAndMistakesAreDetected() throws IOException {
        assertExpectationsPass("smoke", "postgresql");
    }

    @Tag("full")
    @ParameterizedTest
    @MethodSource("listScenariosAndEngines")
    void expectationsPassAtFullSize(String scenario, String engine) throws IOException {
        assertExpectationsPass(scenario, engine);
    }

    private void assertExpectationsPass(String scenario, String engine) throws IOException {
        String script =
                LaunchedProcess.CHECKOUT.resolve("examples/spring-shop/run").toString();
        try (LaunchedProcess run = new LaunchedProcess(
                directory, Map.of(), List.of(script, scenario, "--set", "database.engine=" + engine))) {
            assertThat(run.awaitExit()).as(run.readOutput()).isZero();
            assertThat(run.readOutput()).containsPattern("Expectations: (\\d+) of \\1 passed");
        }
    }
}
