package io.lockbench.domain.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.operation.Reason;
import io.lockbench.domain.workload.order.DatabaseEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnomalyClassifierTest {
    /** Both actors read, then each writes and commits. ID is the actor's number. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT stock FROM p WHERE id = 1          | 5 | UPDATE p SET stock = 4 WHERE id = 1         | LOST_UPDATE
            select p1.stock from p p1 where p1.id = 1 | 5 | update `p` set name='x',stock=4 where id=1  | LOST_UPDATE
            SELECT stock FROM p WHERE id = 1          | 5 | UPDATE p SET stock = stock - 1 WHERE id = 1 |
            SELECT stock FROM p WHERE id = 1          | 5 | UPDATE q SET stock = 4 WHERE id = 1         |
            SELECT stock FROM p WHERE id = ID         | 5 | UPDATE p SET stock = 4 WHERE id = ID        |
            SELECT SUM(stock) FROM p                  | 5 | UPDATE p SET stock = 0 WHERE id = ID        | WRITE_SKEW
            SELECT SUM(stock) FROM p                  | 0 | INSERT INTO p VALUES (ID, 1)                | WRITE_SKEW
            SELECT COUNT(*) FROM p WHERE owner = 1    | 0 | INSERT INTO p VALUES (ID, 1)                | DUPLICATE_INSERT
            """)
    void namesOnlyWhatStatementsShow(String read, String value, String write, Anomaly expectedAnomaly) {
        assertThat(classifySteps("Ar Br Aw Ac Bw Bc", read, value, write)).isEqualTo(expectedAnomaly);
        assertThat(classifySteps("Ar Aw Ac Br Bw Bc", read, value, write))
                .as("with no overlap")
                .isNull();
    }

    private static Anomaly classifySteps(String steps, String read, String value, String write) {
        List<TraceEvent> events = new ArrayList<>();
        for (String step : steps.split(" ", -1)) {
            char actor = step.charAt(0);
            String id = actor == 'A' ? "1" : "2";
            switch (step.charAt(1)) {
                case 'r' ->
                    events.add(
                            new TraceEvent.Statement(actor, read.replace("ID", id), 1, Map.of("value", value), null));
                case 'w' -> events.add(new TraceEvent.Statement(actor, write.replace("ID", id), 1, Map.of(), null));
                default ->
                    events.addAll(List.of(
                            new TraceEvent.Statement(actor, "COMMIT", null, Map.of(), null),
                            new TraceEvent.End(actor, Reason.PLACED, null)));
            }
        }
        return new AnomalyClassifier(new Trace(events), DatabaseEngine.MYSQL)
                .findAnomaly()
                .orElse(null);
    }
}
