package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.lockbench.adapters.report.ReportFile;
import io.lockbench.adapters.scenario.Overrides;
import io.lockbench.adapters.scenario.ScenarioSource;
import io.lockbench.app.LaunchedProcess;
import io.lockbench.app.cli.TestService.Behavior;
import io.lockbench.domain.invariant.AuditVerdict;
import io.lockbench.domain.operation.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the settings of the service workload: validation, outcomes, secrets and TLS. */
class ServiceSettingsTest extends AbstractServiceTest {
    @Test
    void sendsOnlyConfiguredOrderCountWithoutReset() throws IOException {
        try (TestService service = new TestService(Behavior.CORRECT)) {
            Cli cli = runScenario(
                    service,
                    SMALL_RUN_OPTIONS.replace("warmup=0s", "warmup=1s")
                            + "--set service.reset.method= --set service.reset.path=");
            assertThat(cli.exitCode()).as(cli.toString()).isZero();
            assertThat(service.receivedOrderIds).hasSize(30);
        }
    }

    @Test
    void classifiesOutcomesByJsonField() throws IOException {
        try (TestService service = new TestService(Behavior.ALWAYS_RETURNS_200)) {
            Cli cli = runScenario(
                    service,
                    SMALL_RUN_OPTIONS
                            + "--set service.outcomes.json=/result --set service.outcomes.placed=OK --set service.outcomes.sold-out=NONE_LEFT");
            assertThat(cli.exitCode()).as(cli.toString()).isZero();
            assertThat(readLatestSummary().countOrders(Status.SOLD_OUT)).isEqualTo(10);
        }
    }

    @Test
    void failsWithRedactedSampleIfNoOrderIsPlaced() throws IOException {
        String secret = System.getenv("HOME") + "-hunter2";
        try (TestService service = new TestService(Behavior.REJECTS_ALL_ORDERS)) {
            Cli cli = runScenario(
                    service, SMALL_RUN_OPTIONS + "--set service.headers={\"Authorization\":\"${env:HOME}-hunter2\"}");
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(1);
            assertThat(readLatestSummary().getAudits().getVerdict()).isEqualTo(AuditVerdict.INCONCLUSIVE);
            assertThat(cli.out().replaceAll("\\s+", " "))
                    .contains("no order was placed", "HTTP 403: {\"error\": \"not allowed with ***\"}");
            assertThat(service.authorizationHeaders).containsOnly(secret);
            for (ReportFile file : ReportFile.values()) {
                assertThat(Files.readString(directory.resolve("run-1").resolve(file.getFileName())) + cli)
                        .doesNotContain("hunter2");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            service.read.path=/prodcts/2             | 3 | could not request service.read: expected a 2xx, but got HTTP 403
            service.stock.json=/left                 | 3 | expected an integer at /left, but got HTTP 200
            service.write.path=/${env:NO_SUCH_NAME}  | 2 | NO_SUCH_NAME is not set
            service.write.path=/${sku}               | 2 | cannot use ${sku}
            stock.products=2                         | 2 | service.stock must use ${product}
            stock.quantity=2                         | 2 | must use ${quantity}
            pool.size=2                              | 2 | pool.size does not apply to the service workload
            """)
    void rejectsInvalidSettingBeforeSendingOrders(String setting, int exitCode, String expectedMessage)
            throws IOException {
        try (TestService service = new TestService(Behavior.CORRECT)) {
            Cli cli = runScenario(service, SMALL_RUN_OPTIONS + "--set " + setting);
            assertThat(cli.exitCode()).as(cli.toString()).isEqualTo(exitCode);
            assertThat(cli.err()).contains(expectedMessage);
            assertThat(service.receivedOrderIds).isEmpty();
        }
    }

    @Test
    void httpsRequiresTrustedCertificateWithMatchingHostName() throws IOException, GeneralSecurityException {
        Certificate certificate = Certificate.createInDirectory(directory);
        Path certificatePath = certificate.certificatePemPath();
        KeyManagerFactory keyManagerFactory = KeyManagerFactory.getInstance("PKIX");
        keyManagerFactory.init(certificate.keyStore(), Certificate.PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keyManagerFactory.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(tls));

        try (TestService service = new TestService(Behavior.CORRECT, server)) {
            String options = SMALL_RUN_OPTIONS + "--set service.url=https://localhost:" + service.getPort();
            assertThat(runScenario(service, options).err()).contains("certification path");
            assertThat(runScenario(
                                    service,
                                    options.replace("localhost", "127.0.0.1") + " --set service.trust="
                                            + certificatePath)
                            .exitCode())
                    .isEqualTo(3);
            assertThat(service.receivedOrderIds).isEmpty();
            assertThat(runScenario(service, options + " --set service.trust=" + certificatePath)
                            .exitCode())
                    .isZero();
        }
    }

    @Test
    void documentedScenariosAreValid() throws IOException {
        Files.writeString(directory.resolve("users.csv"), "id,name,password\n1,a,b\n");
        List<String> scenarios = Pattern.compile("(?s)```yaml\n(service:.*?)```")
                .matcher(Files.readString(LaunchedProcess.CHECKOUT.resolve("docs/your-service.md")))
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(scenarios)
                .hasSizeGreaterThan(1)
                .allSatisfy(yaml -> assertThat(
                                ScenarioSource.readFile(Files.writeString(directory.resolve("mine.yaml"), yaml))
                                        .resolveScenario(Overrides.NONE)
                                        .variants())
                        .hasSize(1));
    }
}
