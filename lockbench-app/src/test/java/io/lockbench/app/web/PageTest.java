package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.adapters.result.WriterMark;
import io.lockbench.app.GoldenFiles;
import io.lockbench.domain.Durations;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.springframework.util.FileSystemUtils;

@EnabledIf("io.lockbench.app.web.Browser#isEnabled")
class PageTest {

    @TempDir
    private static Path downloadDirectory;

    private static Browser browser;

    @TempDir
    private Path resultsDirectory;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser(downloadDirectory);
    }

    @AfterAll
    static void closeBrowser() {
        browser.close();
    }

    @AfterEach
    void resetBrowser() {
        browser.driver.get("about:blank");
        browser.readConsoleErrors();
        browser.readRequestUrls();
    }

    private static void setField(String setting, String value) {
        WebElement input = browser.findElement("[name='" + setting + "']");
        input.clear();
        input.sendKeys(value);
    }

    private void copyGoldenRun(String name, String id) throws IOException {
        FileSystemUtils.copyRecursively(GoldenFiles.DIRECTORY.resolve("runs/" + name), resultsDirectory.resolve(id));
    }

    private static void awaitStates(String... expectedPrefixes) {
        await().atMost(Durations.MINUTE)
                .untilAsserted(() -> assertThat(browser.findElements("#runs .state"))
                        .extracting(state -> StringUtils.substringBefore(state.getText(), ','))
                        .containsExactly(expectedPrefixes));
    }

    @Test
    void startsRunOnceOnDoubleClickAndDownloadsItsReport() {
        File[] downloadedFiles;
        try (TestApp app = new TestApp(resultsDirectory)) {
            browser.driver.get(app.getUrl());
            browser.awaitText("contend for one row");
            setField("storm.orders", "40");
            setField("storm.writers", "10");
            setField("hold", "20ms");
            setField("repeats", "1");
            browser.findElement("#scenario").sendKeys("throughput");
            Stream.of("OPTIMISTIC", "REDIS_DISTRIBUTED")
                    .forEach(name -> browser.findElement("[value=" + name + "]").sendKeys(Keys.SPACE));
            browser.findElement("#engine").sendKeys("PostgreSQL");
            browser.findElement("#add-setting").sendKeys(Keys.ENTER);
            new Actions(browser.driver)
                    .sendKeys("warmup", Keys.TAB, "0s")
                    .doubleClick(browser.findElement("#submit"))
                    .perform();

            browser.awaitText("both read");
            assertThat(app.get("/api/runs").parseJson()).hasSize(1);
            assertThat(browser.findElement("#report").getText())
                    .contains("postgresql.version", "40 orders")
                    .doesNotContain("mysql.");
            assertThat(browser.findElements(".counterexample .span")).hasSize(2);

            browser.findElement("#report button").sendKeys(Keys.ENTER);
            // The page fetches the file, so the server must run until the download has ended.
            downloadedFiles = await().until(
                            () -> downloadDirectory.toFile().listFiles((_, name) -> name.endsWith("report.html")),
                            files -> files.length == 1);
            assertThat(browser.readRequestUrls()).isNotEmpty().allMatch(url -> url.startsWith(app.getUrl()));
            browser.driver.get(downloadedFiles[0].toURI().toString());
        }

        browser.awaitText("NO_LOCK failed its audit");
        assertThat(browser.findElements("canvas")).hasSize(6);
        assertThat(browser.readConsoleErrors()).isEmpty();
    }

    @Test
    void listFollowsThreeQueuedRunsAndKeepsFocusAndText() {
        try (TestApp app = new TestApp(resultsDirectory)) {
            List<String> runPaths = Stream.of(3, 4, 5)
                    .map(size -> app.post(
                                    "/api/runs",
                                    "{'scenario': {'strategy': 'PESSIMISTIC', 'via': 'direct', 'warmup': '0s', 'repeats': 100, 'pool.size': %s}}"
                                            .formatted(size))
                            .getHeader("Location"))
                    .toList();
            browser.driver.get(app.getUrl());
            awaitStates("queued", "queued", "running");
            assertThat(browser.findElement("#runs li").getText()).contains("PESSIMISTIC", "pool.size=5");
            setField("hold", "7m");

            app.post(runPaths.getFirst() + "/cancel", "");
            awaitStates("queued", "running", "interrupted");
            new Actions(browser.driver).sendKeys("s").perform();
            assertThat(browser.findElement("[name=hold]").getDomProperty("value"))
                    .isEqualTo("7ms");

            browser.findElement("#runs a").sendKeys(Keys.ENTER);
            browser.awaitText("Queued: ");
            app.post(runPaths.get(1) + "/cancel", "");
            browser.awaitText("Running: ");
            await().atMost(Durations.MINUTE)
                    .until(() -> browser.findElements("#live canvas").size() == 4);
            browser.findElement("#cancel").sendKeys(Keys.ENTER);
            browser.awaitText("The run was interrupted");
        }
    }

    @Test
    void recoversFromFailedPollAndKeepsSelection() throws IOException {
        copyGoldenRun("stock", "first");
        String url;
        try (TestApp app = new TestApp(resultsDirectory)) {
            url = app.getUrl();
            browser.driver.get(url);
            awaitStates("finished");
            browser.findElement("#runs input").sendKeys(Keys.SPACE);
        }
        browser.awaitText("The server cannot be reached");
        copyGoldenRun("killed", "second");

        try (TestApp _ = TestApp.restartAt(url, resultsDirectory)) {
            browser.awaitText("second");
            await().until(() -> browser.findElement("#connection").getText().isEmpty());
            assertThat(browser.findElement("#runs [value=first]").isSelected()).isTrue();
            assertThat(browser.findElement("#runs").getText()).contains("interrupted");
            try (WriterMark _ = new WriterMark(new RunDirectory(resultsDirectory.resolve("second")))) {
                browser.awaitText("running, ");
            }
        }
    }

    @Test
    void runsAndComparisonsSurviveReloadAndBack() throws IOException {
        copyGoldenRun("stock", "기준 run #1");
        copyGoldenRun("stock", "new");
        try (TestApp app = new TestApp(resultsDirectory)) {
            browser.driver.get(app.getUrl());
            awaitStates("finished", "finished");
            browser.findElements("#runs input").forEach(checkbox -> checkbox.sendKeys(Keys.SPACE));
            browser.findElement("#compare").sendKeys(Keys.ENTER);
            browser.awaitText("change (interval)");
            browser.driver.navigate().refresh();
            browser.awaitText("change (interval)");

            browser.driver.navigate().back();
            browser.awaitText("New run");
            awaitStates("finished", "finished");
            browser.driver.findElement(By.linkText("기준 run #1")).sendKeys(Keys.ENTER);
            browser.awaitText("Download report.html");
            browser.driver.navigate().refresh();
            browser.awaitText("Download report.html");
            assertThat(browser.findElement("#title").getText()).startsWith("기준 run #1");

            browser.driver.get(app.getUrl() + "/#/runs/%zz");
            browser.awaitText("no such run exists");
            assertThat(browser.findElement("#report").getText()).isEmpty();
        }
    }

    @Test
    void showsWrongTokenAndInvalidSettingAtTheirFields() {
        try (TestApp app = new TestApp(resultsDirectory, "sixteen-letters-long", Durations.HOUR)) {
            browser.driver.get(app.getUrl());
            browser.awaitText("This server's token");
            browser.findElement("#token").sendKeys("wrong", Keys.ENTER);
            browser.awaitText("did not accept that token");
            browser.findElement("#token").clear();
            browser.findElement("#token").sendKeys("sixteen-letters-long", Keys.ENTER);
            browser.awaitText("New run");

            setField("pool.size", "5");
            setField("hold", "10" + Keys.ENTER);
            browser.awaitText("needs a unit");
            assertThat(browser.findElement("[name=hold] + .error").getText()).startsWith("Work per order needs a unit");
            setField("hold", "{p50: 5ms" + Keys.ENTER);
            browser.awaitText("is not closed");
            assertThat(browser.findElements("[name=hold] + .error")).hasSize(1);
            setField("hold", "10ms");
            setField("pool.size", "0" + Keys.ENTER);
            browser.awaitText("must be from");
            assertThat(browser.findElement("[name='pool.size'] + .error").getText())
                    .startsWith("Pool size must be from");
        }
    }
}
