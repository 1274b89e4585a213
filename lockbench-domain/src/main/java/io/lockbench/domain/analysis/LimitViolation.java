package io.lockbench.domain.analysis;

import io.lockbench.domain.metrics.Invalidation;

/** The reason why a rate search rejects a rate. */
public sealed interface LimitViolation {
    /** The audit found a violation. */
    record AuditFailed() implements LimitViolation {}

    /** No trial was valid, or too many were invalid. */
    record NotMeasured(Invalidation invalidation) implements LimitViolation {}

    /** The scenario's {@code limit} was false for {@code operands}. */
    record LimitExceeded(String limit, Expectation.Operands operands) implements LimitViolation {}

    /** Orders arrived faster than they completed. */
    record BacklogGrew() implements LimitViolation {}

    /** Over 1% of the orders were answered with sold-out, which does not do the work of an order. */
    record StockExhausted(double soldOutShare) implements LimitViolation {}

    /** A built-in strategy ended every order with an error. */
    record OnlyErrors() implements LimitViolation {}

    /** Over 1% of the orders or reads failed, and no limit of the scenario bounds that share. */
    record TooManyFailures() implements LimitViolation {}

    /** Over 1% of one operation's requests failed, and no limit of the scenario bounds the failed share. */
    record OperationFailed(String operationName) implements LimitViolation {}
}
