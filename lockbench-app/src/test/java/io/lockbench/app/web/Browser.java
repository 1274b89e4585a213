package io.lockbench.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lockbench.adapters.Json;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium in headless mode. Records console messages and network requests. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser(Path downloadDirectory) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(findExecutable("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1200,900")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloadDirectory.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(
                ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING", LogType.PERFORMANCE, "ALL"));
        this.driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findExecutable("chromedriver").orElseThrow())
                        .build(),
                options);
    }

    /** In CI, a missing browser fails the tests instead of skipping them. */
    static boolean isEnabled() {
        return System.getenv("CI") != null || isInstalled();
    }

    WebElement findElement(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    List<WebElement> findElements(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    private static boolean isInstalled() {
        return findExecutable("chromium").isPresent()
                && findExecutable("chromedriver").isPresent();
    }

    private static Optional<File> findExecutable(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
    }

    void awaitText(String text) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(
                        () -> assertThat(driver.findElement(By.tagName("body")).getText())
                                .contains(text));
    }

    /** Returns the console warnings and errors logged since the previous call. */
    List<String> readConsoleErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Returns the URLs of the HTTP and WebSocket requests sent since the previous call. */
    List<String> readRequestUrls() {
        return driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
                .map(event -> Json.MAPPER
                        .readTree(event.getMessage())
                        .at("/message/params/request/url")
                        .asString(""))
                .filter(url -> url.matches("(http|ws).*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
