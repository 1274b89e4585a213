package io.lockbench.domain.explore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockbench.domain.Origin;
import io.lockbench.domain.workload.mix.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActorFactoryTest {
    private static Parameter createRange(String distinctFrom) {
        return new Parameter(List.of(5L, 20L), List.of(), null, null, null, null, distinctFrom, Origin.UNKNOWN);
    }

    private static ActorFactory createFactory(String... operationNames) {
        Map<String, Parameter> parameters = new LinkedHashMap<>();
        parameters.put("payer", createRange(null));
        parameters.put("payee", createRange("payer"));
        return new ActorFactory(SimulatedActors.createSpec(parameters, operationNames));
    }

    private static String formatActors(List<Actor> actors) {
        return actors.stream()
                .map(actor -> actor.operationName()
                        + actor.selections().get("payer").values()
                        + actor.selections().get("payee").values())
                .collect(joining(" "));
    }

    @Test
    void pairsEachOperationWithFirstTwoValuesOfParametersThatItUses() {
        assertThat(createFactory("pay", "audit").createPairs((operation, _) -> operation.equals("pay")))
                .extracting(ActorFactoryTest::formatActors)
                .containsExactlyInAnyOrder(
                        "pay[6][5] pay[6][5]",
                        "pay[6][5] pay[5][6]",
                        "pay[5][6] pay[5][6]",
                        "pay[6][5] audit[5][6]",
                        "pay[5][6] audit[5][6]",
                        "audit[5][6] audit[5][6]");
    }

    @Test
    void omittedValueIsFirstThatDistinctFromAllows() {
        assertThat(formatActors(createFactory("pay")
                        .createListedActors(List.of(
                                new ActorSettings(null, Map.of("payee", "5"), Origin.UNKNOWN),
                                new ActorSettings("pay", Map.of("payer", "99"), Origin.UNKNOWN)))))
                .isEqualTo("pay[6][5] pay[99][5]");
    }

    @Test
    void rejectsUnknownParameter() {
        assertThatThrownBy(() -> createFactory("pay")
                        .createListedActors(
                                List.of(new ActorSettings("pay", Map.of("payor", "5"), new Origin("a.yaml:3")))))
                .hasMessageContainingAll("a.yaml:3", "Did you mean 'payer'");
    }
}
