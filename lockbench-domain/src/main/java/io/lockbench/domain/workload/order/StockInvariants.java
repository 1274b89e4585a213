package io.lockbench.domain.workload.order;

import io.lockbench.domain.invariant.Audit;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.EvidenceGap;
import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.invariant.Rule;
import io.lockbench.domain.invariant.Violation;
import io.lockbench.domain.invariant.ViolationCollector;
import io.lockbench.domain.operation.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The six stock rules. An auditor reports each order and then each product's stock, from whatever source it has: table
 * rows, or a service's lookups. Not thread-safe.
 */
public final class StockInvariants {
    private final int quantity;
    private final ViolationCollector violations = new ViolationCollector();
    private final Map<Integer, ProductCounts> countsByProduct = new HashMap<>();
    private @Nullable Race firstRace;
    private boolean hasSoldOutResponse;
    private boolean hasExcessDemand;
    private boolean hasExhaustedStock;
    private boolean hasUnexplainedDecrease;

    private static final class ProductCounts {
        long soldUnits;

        /** The units of all orders that were not rejected. */
        long requestedUnits;

        /** The units that the stock may or may not include. */
        long unknownUnits;

        /** The units that may have been reserved temporarily, so that a sold-out response was true at its time. */
        long releasedUnits;

        long soldOutCount;
        long firstSoldOutId;
    }

    /** {@code quantity} is the number of units in each order. */
    public StockInvariants(int quantity) {
        this.quantity = quantity;
    }

    /** Checks the response that an order received against whether it is stored. */
    public void checkOrder(long orderId, int product, Status status, boolean stored) {
        if (stored && status != Status.PLACED && status != Status.UNKNOWN) {
            violations.addViolation(
                    Rule.STORED_WAS_ACCEPTED, 1, new Counterexample.RefusedOrderStored(orderId, status));
        } else if (!stored && status == Status.PLACED) {
            violations.addViolation(Rule.ACKNOWLEDGED_IS_STORED, 1, new Counterexample.MissingOrder(orderId));
        }
        ProductCounts counts = getCounts(product);
        if (status != Status.REJECTED) {
            counts.requestedUnits += quantity;
        }
        if (status == Status.SOLD_OUT) {
            hasSoldOutResponse = true;
            if (counts.soldOutCount++ == 0) {
                counts.firstSoldOutId = orderId;
            }
        }
    }

    public void addInvalidRow(long orderId, Counterexample.RowDefect defect) {
        violations.addViolation(Rule.STORED_WAS_ACCEPTED, 1, new Counterexample.InvalidRow(orderId, defect));
    }

    public void addSoldUnits(int product, long units) {
        getCounts(product).soldUnits += units;
    }

    /** Adds units that the stock of {@code product} may or may not have lost. */
    public void addUnknownUnits(int product, long units) {
        getCounts(product).unknownUnits += units;
    }

    /** Adds units that an order may have reserved, visibly to other orders, and then released. */
    public void addReleasedUnits(int product, long units) {
        getCounts(product).releasedUnits += units;
    }

    /** Checks the stock of {@code product}, after all its orders were added. {@code race} is null if none was seen. */
    public void checkStock(int product, long before, long after, @Nullable Race race) {
        ProductCounts counts = countsByProduct.getOrDefault(product, new ProductCounts());
        long decrease = before - after;
        long lostUnits = counts.soldUnits - decrease;
        long vanishedUnits = decrease - counts.soldUnits - counts.unknownUnits;
        long oversoldUnits = Math.max(counts.soldUnits, decrease) - Math.max(0, before);
        Counterexample mismatch =
                new Counterexample.StockMismatch(product, before, after, counts.soldUnits, counts.unknownUnits, race);
        boolean isOversubscribed = counts.requestedUnits > Math.max(0, before);
        hasExcessDemand |= isOversubscribed;
        hasExhaustedStock |= isOversubscribed && counts.soldOutCount > 0;
        hasUnexplainedDecrease |= decrease > counts.soldUnits;
        if (lostUnits > 0) {
            violations.addViolation(
                    Rule.NO_LOST_UPDATE, lostUnits, race == null ? mismatch : new Counterexample.LostUpdate(race));
        }
        if (vanishedUnits > 0) {
            violations.addViolation(Rule.NO_VANISHED_STOCK, vanishedUnits, mismatch);
        }
        if (oversoldUnits > 0) {
            violations.addViolation(Rule.NO_OVERSELL, oversoldUnits, mismatch);
        }
        if (firstRace == null && (lostUnits > 0 || oversoldUnits > 0)) {
            firstRace = race;
        }
        if (counts.soldOutCount > 0 && after - counts.releasedUnits >= quantity) {
            violations.addViolation(
                    Rule.SOLD_OUT_IS_TRUE,
                    counts.soldOutCount,
                    new Counterexample.FalseSoldOut(counts.firstSoldOutId, product, after));
        }
    }

    /** Returns whether some product lost more stock than its stored orders account for. */
    public boolean hasUnexplainedDecrease() {
        return hasUnexplainedDecrease;
    }

    /** Creates the audit after all orders and products were checked. */
    public Audit createAudit(List<Rule> checkedRules, long storedCount, long unknownStoredCount) {
        List<Violation> found = violations.getViolations();
        List<Rule> untested = checkedRules.stream()
                .filter(rule -> !isTested(rule) && found.stream().noneMatch(violation -> violation.rule() == rule))
                .toList();
        boolean stockNotExhausted = hasExcessDemand && untested.contains(Rule.NO_OVERSELL);
        return new Audit(
                checkedRules,
                storedCount,
                unknownStoredCount,
                found,
                firstRace,
                untested,
                stockNotExhausted ? List.of(EvidenceGap.STOCK_NOT_EXHAUSTED) : List.of(),
                Map.of());
    }

    private boolean isTested(Rule rule) {
        return switch (rule) {
            case NO_OVERSELL -> hasExhaustedStock;
            case SOLD_OUT_IS_TRUE -> hasSoldOutResponse;
            default -> true;
        };
    }

    private ProductCounts getCounts(int product) {
        return countsByProduct.computeIfAbsent(product, _ -> new ProductCounts());
    }
}
