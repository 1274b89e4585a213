package io.lockbench.domain.workload.mix;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.Origin;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ParameterSamplerTest {
    private static Parameter createRange(
            long lowest, long highest, Parameter.Pick pick, @Nullable String distinctFrom) {
        return new Parameter(List.of(lowest, highest), List.of(), null, null, pick, null, distinctFrom, Origin.UNKNOWN);
    }

    private static List<Object> sampleFirstVariable(Parameter parameter, long seed, int count) {
        ParameterSampler sampler = new ParameterSampler(Map.of("value", parameter));
        return LongStream.rangeClosed(1, count)
                .mapToObj(id -> sampler.sampleValues(seed, id)[0])
                .toList();
    }

    @Property(seed = "15", tries = 300)
    void valuesAreRepeatableInRangeAndDistinct(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 1_000_000) int id,
            @ForAll @IntRange(min = 2, max = 5) int highest,
            @ForAll Parameter.Pick pick) {
        Map<String, Parameter> parameters =
                Map.of("payer", createRange(1, highest, pick, null), "payee", createRange(1, highest, pick, "payer"));

        Object[] values = new ParameterSampler(parameters).sampleValues(seed, id);

        assertThat(values)
                .doesNotHaveDuplicates()
                .allSatisfy(value -> assertThat((Long) value).isBetween(1L, (long) highest))
                .isEqualTo(new ParameterSampler(parameters).sampleValues(seed, id));
    }

    @Property(seed = "15", tries = 2000)
    void everyValuePrintsAsItsOriginalText(
            @ForAll @StringLength(min = 1, max = 22) @Chars({'0', '1', '9', '.', '-'}) String text) {
        assertThat(ValueColumn.of(List.of(text)).getValue(0)).hasToString(text);
    }

    @Test
    void oneLeadingZeroMakesTheWholeColumnText() {
        assertThat(ValueColumn.of(List.of("7", "007")).getValue(0)).isEqualTo("7");
        assertThat(ValueColumn.of(List.of("7", "1.50")).getValue(1)).isEqualTo(new BigDecimal("1.50"));
    }

    @Test
    void sequentialPickWrapsAround() {
        assertThat(sampleFirstVariable(createRange(5, 7, Parameter.Pick.SEQUENTIAL, null), 1, 5))
                .containsExactly(5L, 6L, 7L, 5L, 6L);
    }

    @Test
    void randomPickIsUniformAndZipfPickPrefersTheFirstValue() {
        List<Object> uniform = sampleFirstVariable(createRange(1, 4, Parameter.Pick.RANDOM, null), 1, 10_000);

        assertThat(Collections.frequency(uniform, 1L)).isBetween(2_350, 2_650);
        assertThat(uniform)
                .isNotEqualTo(sampleFirstVariable(createRange(1, 4, Parameter.Pick.RANDOM, null), 2, 10_000));
        // The share of the first value is 1 / (1 + 1/2 + 1/3 + 1/4) = 48%.
        assertThat(Collections.frequency(
                        sampleFirstVariable(createRange(1, 4, Parameter.Pick.ZIPF, null), 1, 10_000), 1L))
                .isBetween(4_650, 4_950);
    }
}
