package io.lockbench.adapters.k6;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchingLinesTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void findsSameLinesAsLineByLineSearch(long seed) {
        Random random = new Random(seed);
        List<String> words = List.of("alpha", "beta", "alp", "재고", "x".repeat(300));
        List<String> lines = IntStream.range(0, 2_000)
                .mapToObj(_ -> random.ints(random.nextInt(200) == 0 ? 10_000 : random.nextInt(4), 0, words.size())
                        .mapToObj(words::get)
                        .collect(joining(" ")))
                .toList();
        byte[] text = (String.join("\n", lines) + (seed % 2 == 0 ? "\n" : "")).getBytes(UTF_8);

        List<String> actual = new MatchingLines(new ByteArrayInputStream(text), List.of("alpha", "beta"))
                .streamChunks()
                .flatMap(List::stream)
                .map(line -> line.number() + new String(line.content(), UTF_8))
                .toList();

        assertThat(actual)
                .isNotEmpty()
                .isEqualTo(IntStream.range(0, lines.size())
                        .filter(index -> lines.get(index).contains("alpha")
                                || lines.get(index).contains("beta"))
                        .mapToObj(index -> (index + 1) + lines.get(index))
                        .toList());
    }
}
