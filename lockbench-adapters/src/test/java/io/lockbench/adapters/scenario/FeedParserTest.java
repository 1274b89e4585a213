package io.lockbench.adapters.scenario;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.InvalidInputException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedParserTest {
    private static Map<String, List<String>> parseColumns(byte[] bytes) {
        Map<String, List<String>> columns = new LinkedHashMap<>();
        FeedParser.parseFeed("users.csv", bytes)
                .columns()
                .forEach((name, column) -> columns.put(
                        name,
                        IntStream.range(0, column.getSize())
                                .mapToObj(index -> column.getValue(index).toString())
                                .toList()));
        return columns;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,First Name,e-mail\\n007,a,b              | {id=[007], First_Name=[a], e_mail=[b]}
            id , name\\n1 , "a, b"                      | {id=[1], name=[a, b]}
            id,name\\n1, a\\s                           | {id=[1], name=[ a ]}
            ;;\\r;id;;name;;\\r;1;;a;;\\r;;\\r;2;;b\\r  | {id=[1, 2], name=[a, b]}
            rate\\n1.5E+00\\n2E-07                      | {rate=[1.5E+00, 2E-07]}
            sep=;\\nname\\na,b                          | {name=[a,b]}
            id;price\\n1;1,50\\n2;2\\n3;1,234           | {id=[1, 2, 3], price=[1.50, 2, 1.234]}
            id;code\\n1;1,50\\n2;1E+15\\n3;x            | {id=[1, 2, 3], code=[1,50, 1E+15, x]}
            id\\tname\\n\\t\\n1\\t\\n#2\\t5" disk       | {id=[1, #2], name=[, 5" disk]}
            """)
    void readsSpreadsheetForms(String csv, String expectedColumns) {
        assertThat(parseColumns(csv.translateEscapes().getBytes(UTF_8))).hasToString(expectedColumns);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ;;\\n\\n                           | has no rows
            alice,hunter2\\n                   | line 1: no rows follow
            \\n1,hunter2\\n2,b                 | line 2: column 1 has no usable name
            alice,hunter2!\\nbob,b             | line 1: column 2 has no usable name
            hunter2 a,Hunter2-a\\n1,2          | line 1: columns 1 and 2 have the same name
            a,b\\n"x\\r\\ny",1\\n\\nhunter2    | line 5: the row has 1 column, but the header on line 1 has 2
            sep=,\\ra,b\\r1,2,hunter2          | line 3: column 3 has a value, but no name in the header on line 2
            a,b\\n1,2\\n3,"hunter2\\n4,5       | line 3: a quote is not closed
            a,b\\n"x"hunter2,2                 | line 2: a quote is not closed, or text follows
            a,b\\n1,2\\n3,hunter2\\351         | line 3: the text is not valid UTF-8
            a\\0\\n\\0hunter2                  | line 1: the text is not valid UTF-8
            PK\\3\\4hunter2                    | is a workbook
            a;b\\nhunter2;5\\nx;1,234          | line 3: column 2 has a number with a comma
            a,b\\nhunter2,"1,5"                | line 2: column 2 has a number with a comma
            a;b\\nhunter2;1.234,5              | line 2: column 2 has a number with a comma
            a;b\\nhunter2;1\\302\\240234,5     | line 2: column 2 has a number with a comma
            a,b\\nhunter2,5\\nx,1.23E+15       | line 3: column 2 has a number in scientific notation
            """)
    void namesLineAndCauseWithoutQuotingCells(String csv, String expectedMessage) {
        assertThatThrownBy(() -> parseColumns(csv.translateEscapes().getBytes(ISO_8859_1)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("users.csv", expectedMessage)
                .hasMessageNotContaining("unter2")
                .hasNoCause();
    }

    @Test
    void limitsColumnsWithValuesButNotEmptyOnes() {
        String delimiters = ",".repeat(16_384);

        assertThat(parseColumns(("id" + delimiters + "\n1" + delimiters).getBytes(UTF_8)))
                .isEqualTo(Map.of("id", List.of("1")));
        assertThatThrownBy(() -> parseColumns(("id\n1" + delimiters + "2").getBytes(UTF_8)))
                .hasMessageContaining("line 2: the row has more than 200 columns");
    }

    @Test
    void randomTableIsReadBackInEveryDialect() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            int rowCount = random.nextInt(1, 6);
            Map<String, List<String>> table = new LinkedHashMap<>();
            table.put(
                    "id",
                    Stream.generate(() -> "00" + random.nextInt(100))
                            .limit(rowCount)
                            .toList());
            IntStream.range(0, random.nextInt(1, 4))
                    .forEach(index -> table.put(
                            "column_" + index,
                            Stream.generate(() -> generateCell(random))
                                    .limit(rowCount)
                                    .toList()));

            assertThat(parseColumns(encodeTable(table, rowCount, random)))
                    .as("seed %s", seed)
                    .containsExactlyEntriesOf(table);
        }
    }

    private static String generateCell(Random random) {
        List<String> fragments = List.of("a", "é", "😀", " ", ",", ";", "\t", "\"", "\n", "\r\n", "\\", "#", "'");
        return Stream.generate(() -> pickItem(random, fragments))
                .limit(random.nextInt(5))
                .collect(joining());
    }

    private static byte[] encodeTable(Map<String, List<String>> table, int rowCount, Random random) {
        String delimiter = pickItem(random, List.of(",", ";", "\t"));
        String padding = delimiter.repeat(random.nextInt(3));
        List<String> lines = new ArrayList<>(random.nextBoolean() ? List.of("sep=" + delimiter) : List.of());
        lines.add(String.join(delimiter, table.keySet()) + padding);
        for (int index = 0; index < rowCount; index++) {
            List<String> cells = new ArrayList<>();
            for (List<String> column : table.values()) {
                String cell = column.get(index);
                boolean quoted = random.nextBoolean() || cell.matches("(?s).*[\"\n" + delimiter + "].*");
                cells.add(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
            }
            lines.add(String.join(delimiter, cells) + padding);
            if (random.nextBoolean()) {
                lines.add(padding);
            }
        }
        Charset charset = pickItem(random, List.of(UTF_8, UTF_16LE, UTF_16BE));
        String bom = !charset.equals(UTF_8) || random.nextBoolean() ? "\uFEFF" : "";
        return (bom + String.join(pickItem(random, List.of("\n", "\r\n", "\r")), lines)).getBytes(charset);
    }

    private static <T> T pickItem(Random random, List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
