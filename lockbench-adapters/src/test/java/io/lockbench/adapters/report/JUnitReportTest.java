package io.lockbench.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.analysis.Assessment;
import io.lockbench.domain.analysis.Gate;
import io.lockbench.domain.application.SimulatedWorkload;
import io.lockbench.domain.experiment.ScenarioBuilder;
import io.lockbench.domain.experiment.TrialBuilder;
import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Rule;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class JUnitReportTest {
    private static String writeAndParseMessage(String message) throws XPathExpressionException {
        String xml =
                JUnitReport.formatXml("suite", List.of(new JUnitReport.TestCase("case", Gate.Outcome.FAILED, message)));
        return XPathFactory.newInstance()
                .newXPath()
                .evaluate("/testsuite/testcase/failure/@message", new InputSource(new StringReader(xml)));
    }

    @Test
    void preservesMarkupAndWhitespaceInAttribute() throws XPathExpressionException {
        String message = "a < \"b\" & 'c'\r\n\t&#10; 😀";

        assertThat(writeAndParseMessage(message)).isEqualTo(message);
    }

    @Test
    void removesCharactersThatAreIllegalInXml() throws XPathExpressionException {
        assertThat(writeAndParseMessage("a\0b\033c\uD800d\uFFFF")).isEqualTo("abcd");
    }

    private static String evaluateXPath(Assessment assessment, String expression) throws XPathExpressionException {
        return XPathFactory.newInstance()
                .newXPath()
                .evaluate(expression, new InputSource(new StringReader(JUnitReport.renderReport(assessment))));
    }

    @Test
    void searchWithoutSafeRateHasFailedCaseWithText() throws XPathExpressionException {
        Assessment assessment = new SimulatedWorkload()
                .runScenario(new ScenarioBuilder()
                        .applyChanges(scenario -> scenario.limits = List.of("write_p50_ms < 0.5"))
                        .addStrategies("PESSIMISTIC"));

        assertThat(evaluateXPath(assessment, "/testsuite/@failures > 0 and /testsuite/@failures = count(//failure)"))
                .isEqualTo("true");
        assertThat(evaluateXPath(assessment, "//testcase[@name='PESSIMISTIC has a safe rate']/failure"))
                .contains("write_p50_ms < 0.5");
    }

    @Test
    void untestedRuleIsSkippedCase() throws XPathExpressionException {
        Assessment assessment = TrialBuilder.assessRun(
                ScenarioBuilder.withStrategies("PESSIMISTIC"),
                "PESSIMISTIC",
                trials -> trials.audit = new Audit(
                        Rule.STOCK_RULES, 0, 0, List.of(), null, List.of(Rule.NO_OVERSELL), List.of(), Map.of()));

        assertThat(evaluateXPath(assessment, "//testcase[skipped]/@name"))
                .isEqualTo("PESSIMISTIC is tested for no-oversell");
        assertThat(evaluateXPath(assessment, "concat(/testsuite/@failures, /testsuite/@skipped)"))
                .isEqualTo("01");
    }
}
