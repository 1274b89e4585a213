package io.lockbench.domain.invariant;

import io.lockbench.domain.operation.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One example of a violation. */
public sealed interface Counterexample {
    /** The stock of a product disagrees with its orders. {@code race} is null if none was detected. */
    record StockMismatch(
            int product,
            long before,
            long after,
            long soldUnits,
            long unknownUnits,
            @Nullable Race race) implements Counterexample {}

    /** Two placed orders read the same stock value. */
    record LostUpdate(Race race) implements Counterexample {}

    /** An order was acknowledged as placed, but is not stored. */
    record MissingOrder(long orderId) implements Counterexample {}

    /** An order is stored, although its client received {@code status}. */
    record RefusedOrderStored(long orderId, Status status) implements Counterexample {}

    /** A stored order does not correspond to exactly one request. */
    record InvalidRow(long orderId, RowDefect defect) implements Counterexample {}

    /** An order was answered with sold-out, but its product ended with {@code remainingUnits}. */
    record FalseSoldOut(long orderId, int product, long remainingUnits) implements Counterexample {}

    /** A user's check returned {@code row}. {@code arguments} are the values of its parameters, by name. */
    record CheckRow(String checkName, String row, Map<String, String> arguments) implements Counterexample {}

    /** A user's assertion returned rows with {@code values}, instead of one row that is true. */
    record FailedAssertion(String checkName, List<String> values, Map<String, String> arguments)
            implements Counterexample {}

    /** An order met a user's {@code wrong-result} condition, whose variables had {@code values}. */
    record WrongResult(long orderId, String condition, String values) implements Counterexample {}

    /** An order returned its connection to the pool while the session held {@code lock}. */
    record LeakedLock(long orderId, String operationName, SessionLock lock) implements Counterexample {}

    /** A counterexample that was read from a result file or an API response, which contain only its text. */
    record Stored(String text) implements Counterexample {}

    /** How a stored order differs from the requests. */
    enum RowDefect {
        NEVER_SENT,
        ALTERED,
        DUPLICATED
    }
}
