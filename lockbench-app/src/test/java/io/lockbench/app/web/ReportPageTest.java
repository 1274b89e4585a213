package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.result.RunDirectory;
import io.lockbench.app.GoldenFiles;
import io.lockbench.app.TestServers;
import io.lockbench.domain.Formats;
import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Capacity;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.print.PrintOptions;

@EnabledIf("io.lockbench.app.web.Browser#isEnabled")
class ReportPageTest {
    private static final String MARKUP_VARIANT_NAME = "<script>document.title = 'run'</script><img src=x>";

    /** The color of the recommended variant's bars. */
    private static final int SUCCESS_RGB = 0x00694d;

    @TempDir
    private static Path downloadDirectory;

    private static Browser browser;

    @TempDir
    private Path directory;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser(downloadDirectory);
    }

    @AfterAll
    static void closeBrowser() {
        browser.close();
    }

    @AfterEach
    void assertOfflineWithoutErrors() {
        browser.driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        assertThat(browser.readConsoleErrors()).isEmpty();
        assertThat(browser.readRequestUrls()).isEmpty();
    }

    private Assessment openGoldenRun(String name) throws IOException {
        Assessment assessment =
                Assessment.of(new RunDirectory(GoldenFiles.DIRECTORY.resolve("runs/" + name)).readResult());
        Path report = Files.writeString(
                directory.resolve("report.html"),
                ReportFile.renderReports(assessment).get("report.html"));
        browser.driver.get(report.toUri().toString());
        browser.awaitText("Environment");
        return assessment;
    }

    @Test
    void searchOpensWithChartOfItsLimitAndSafeRate() throws IOException {
        Capacity capacity = openGoldenRun("search").getCapacities().getFirst();

        WebElement chart = browser.findElement(".plot");
        assertThat(chart.getDomAttribute("aria-label"))
                .contains(
                        "by offered rate",
                        "limit ",
                        "safe " + Formats.formatExact(Capacity.getRate(capacity.best())) + "/s");
        assertThat(chart.getRect().getY() + chart.getRect().getHeight()).isLessThan(750);
        assertThat(browser.findElements("[data-heading=limits]"))
                .extracting(WebElement::getText)
                .startsWith("met")
                .contains("NO");
        assertThat(browser.findElement(".grade").getText()).isEqualTo("No expectations checked");
    }

    @Test
    void faultIsLabelledWithItsTime() throws IOException {
        openGoldenRun("fault");

        assertThat(browser.findElement(".plot").getDomAttribute("aria-label"))
                .containsPattern("; [a-z-]+ (at|from) \\d\\.\\d");
    }

    @Test
    void phoneShowsLastColumnBesideVariantName() throws IOException {
        browser.driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 390, "height", 844, "deviceScaleFactor", 1, "mobile", false));
        openGoldenRun("bleed");

        browser.driver.executeScript("document.querySelector('[aria-label=Metrics]').scrollLeft = 10000");
        var name = browser.findElement("[aria-label=Metrics] tbody th").getRect();
        var lastCell = browser.findElement("[aria-label=Metrics] td:last-child").getRect();
        assertThat(name.getX()).isNotNegative();
        assertThat(lastCell.getX()).isBetween(name.getX() + name.getWidth(), 390 - lastCell.getWidth());
        assertThat((Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(390);
    }

    @Test
    void printedReportHasBarsAndLastColumns() throws IOException {
        openGoldenRun("bleed");

        try (PDDocument pdf = Loader.loadPDF(Base64.getDecoder()
                .decode(browser.driver.print(new PrintOptions()).getContent()))) {
            assertThat(new PDFTextStripper().getText(pdf))
                    .containsPattern("lag\\s+p99")
                    .contains(browser.findElement("[data-heading=bleed]").getText());
            BufferedImage page = new PDFRenderer(pdf).renderImage(0);
            long barPixelCount = Arrays.stream(
                            page.getRGB(0, 0, page.getWidth(), page.getHeight(), null, 0, page.getWidth()))
                    .filter(rgb -> (rgb & 0xffffff) == SUCCESS_RGB)
                    .count();
            assertThat(barPixelCount).isGreaterThan(200);
        }
    }

    @Test
    void reportWith40VariantsIsUnder3MbAndEscapesNames() throws IOException {
        TestServers.runScenario(TestServers.parseScenario("""
                {variants: {"%s": {strategy: NO_LOCK}, "=1+1": {strategy: COMBINING}}, vary: {pool.size: [1, 2, 3, 4], hold: [4ms, 0s, 1ms, 2ms, 3ms]},
                 via: direct, warmup: 0s, repeats: 1, probe.rate: 0, storm: {orders: 8, writers: 4}}""".formatted(MARKUP_VARIANT_NAME)), directory);
        Path report = directory.toFile().listFiles()[0].toPath().resolve("report.html");

        browser.driver.get(report.toUri().toString());
        browser.awaitText(MARKUP_VARIANT_NAME + " pool.size=4 hold=4ms");

        assertThat(Files.size(report)).isLessThan(3_000_000);
        assertThat(Files.readString(report).replaceAll("\\s", "")).contains("[\"0s\",\"1ms\",\"2ms\",\"3ms\",\"4ms\"]");
        assertThat(browser.driver.getTitle()).isEqualTo("LockBench: test");
        assertThat(browser.findElements("main script, main img")).isEmpty();
        assertThat(browser.findElement("main").getText())
                .contains("=1+1 pool.size=1", "Results by pool.size", "Results by hold");
    }
}
