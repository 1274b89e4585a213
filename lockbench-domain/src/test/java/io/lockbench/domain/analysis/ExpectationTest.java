package io.lockbench.domain.analysis;

import static io.lockbench.domain.experiment.ScenarioBuilder.withStrategies;
import static io.lockbench.domain.experiment.TrialBuilder.assessRun;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import io.lockbench.domain.metrics.MetricValue;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationTest {
    private static final List<String> VARIANT_NAMES = List.of("NO_LOCK", "PESSIMISTIC");

    private static Expectation.Check evaluateExpression(String expression) {
        Assessment assessment =
                assessRun(withStrategies("NO_LOCK", "PESSIMISTIC"), "PESSIMISTIC", trials -> trials.failOrders(10));
        return new Expectation(expression, VARIANT_NAMES).evaluateRows(assessment.rows());
    }

    @ParameterizedTest
    @CsvSource({
        "NO_LOCK.audit == fail, true",
        "NO_LOCK.audit != pass, true",
        "each.audit == fail, true",
        "NO_LOCK.lost_updates > 0, true",
        "NO_LOCK.oversold >= 1, true",
        "NO_LOCK.audit == pass, false",
        "each.audit != none, false",
        "NO_LOCK.audit != none, false",
        "PESSIMISTIC.audit == fail, false",
        "NO_LOCK.lost_updates == 0, false",
        "NO_LOCK.placed > 0, false",
        "NO_LOCK.lost_updates > PESSIMISTIC.lost_updates, false"
    })
    void detectsWhetherViolationIsExpected(String expression, boolean expected) {
        assertThat(new Expectation(expression, VARIANT_NAMES).expectsViolationBy("NO_LOCK"))
                .isEqualTo(expected);
    }

    @Test
    void listsReferencedVariantsWithoutEach() {
        assertThat(new Expectation("each.placed >= 2 * no_lock.placed", VARIANT_NAMES).getVariantNames())
                .containsExactly("NO_LOCK");
    }

    @Test
    void reportsFirstVariantThatFailsForEach() {
        assertThat(evaluateExpression("each.failed_share <= 1%").operands())
                .isEqualTo(new Expectation.Operands(
                        "PESSIMISTIC", MetricValue.of(0.1), MetricValue.of(0.01), Expectation.RightSide.PERCENTAGE));
        assertThat(evaluateExpression("each.offered == 300"))
                .isEqualTo(new Expectation.Check("each.offered == 300", true, false, null));
    }

    @Test
    void reportsOperandsOfNamedVariants() {
        assertThat(evaluateExpression("PESSIMISTIC.placed < NO_LOCK.placed").operands())
                .isEqualTo(new Expectation.Operands(
                        null, MetricValue.of(270), MetricValue.of(300), Expectation.RightSide.COLUMN));
    }

    @Test
    void rejectsExpressionWithoutColumn() {
        assertThatThrownBy(() -> new Expectation("1 < 2", VARIANT_NAMES)).isInstanceOf(InvalidInputException.class);
    }
}
