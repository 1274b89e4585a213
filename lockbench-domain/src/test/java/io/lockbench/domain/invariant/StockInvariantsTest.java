package io.lockbench.domain.invariant;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.domain.operation.Status;
import io.lockbench.domain.workload.order.StockInvariants;
import org.junit.jupiter.api.Test;

class StockInvariantsTest {
    @Test
    void soldOutResponseForAnotherProductDoesNotTestOverselling() {
        StockInvariants invariants = new StockInvariants(1);
        invariants.checkOrder(1, 1, Status.FAILED, /* stored= */ false);
        invariants.checkOrder(2, 1, Status.FAILED, /* stored= */ false);
        invariants.checkStock(1, 1, 1, null);
        invariants.checkOrder(3, 2, Status.SOLD_OUT, /* stored= */ false);
        invariants.addReleasedUnits(2, 1);
        invariants.checkStock(2, 1, 1, null);

        assertThat(invariants.createAudit(Rule.STOCK_RULES, 0, 0).untested()).containsExactly(Rule.NO_OVERSELL);
    }
}
