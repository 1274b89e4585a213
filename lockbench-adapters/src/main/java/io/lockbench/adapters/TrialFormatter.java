package io.lockbench.adapters;

import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Formats;
import io.lockbench.domain.Names;
import io.lockbench.domain.invariant.Counterexample;
import io.lockbench.domain.invariant.Race;
import io.lockbench.domain.invariant.SessionLock;
import io.lockbench.domain.metrics.Invalidation;
import io.lockbench.domain.workload.mix.OperationSettings;
import java.util.List;
import java.util.Map;

/** Formats the parts of a trial that {@code result.json} stores as text. Reports show the same text. */
public final class TrialFormatter {
    private TrialFormatter() {}

    public static String formatCounterexample(Counterexample counterexample) {
        return switch (counterexample) {
            case Counterexample.StockMismatch mismatch -> formatMismatch(mismatch);
            case Counterexample.LostUpdate(var race) -> formatRace(race);
            case Counterexample.MissingOrder(long orderId) ->
                "order %s was answered with placed, but is not stored".formatted(orderId);
            case Counterexample.RefusedOrderStored(long orderId, var status) ->
                "order %s is stored, but was answered with %s".formatted(orderId, Names.toExternalName(status));
            case Counterexample.InvalidRow(long orderId, var defect) ->
                "order " + orderId
                        + switch (defect) {
                            case NEVER_SENT -> " is stored, but was never sent";
                            case ALTERED -> " is stored with a different product or quantity than was ordered";
                            case DUPLICATED -> " is stored more than once";
                        };
            case Counterexample.FalseSoldOut(long orderId, int product, long remainingUnits) ->
                "order %s was answered with sold-out, but product %s ended with %s"
                        .formatted(orderId, product, Formats.formatCount(remainingUnits, "unit"));
            case Counterexample.CheckRow(var checkName, var row, var arguments) ->
                "'%s' returned %s%s".formatted(checkName, row, formatArguments(arguments));
            case Counterexample.FailedAssertion(var checkName, var values, var arguments) ->
                "'%s' must return one true row, but returned %s%s"
                        .formatted(checkName, formatAssertionRows(values), formatArguments(arguments));
            case Counterexample.WrongResult(long orderId, var condition, var values) ->
                "order %s met '%s': %s".formatted(orderId, condition, values);
            case Counterexample.LeakedLock leak -> formatLeakedLock(leak);
            case Counterexample.Stored(var text) -> text;
        };
    }

    public static String formatInvalidation(Invalidation invalidation) {
        return switch (invalidation) {
            case Invalidation.GeneratorLag lag ->
                "the generator lagged by %s, which is over half of the %s p%s (%s). Lower the load, or stop other processes"
                        .formatted(
                                Formats.formatMillis(lag.lagMillis()),
                                Names.toExternalName(lag.requestKind()).replace('-', ' '),
                                lag.percentile(),
                                Formats.formatMillis(lag.latencyMillis()));
            case Invalidation.FaultNotFired(var faultName) ->
                "the fault " + faultName + " never fired. Set it earlier, or make the storm longer";
            case Invalidation.OperationNotStarted(var operationName) ->
                "the storm ended before the operation " + operationName
                        + " was due. Set its at earlier, or make the storm longer";
            case Invalidation.AllSoldOut _ ->
                "no order was placed: all were answered with sold-out. Each trial needs stock to sell";
            case Invalidation.CpuDisturbance(double share, double baselineShare) ->
                "other processes used %s of the CPU, but only %s in another trial"
                        .formatted(Formats.formatPercent(share), Formats.formatPercent(baselineShare));
            case Invalidation.ProbeEndedEarly _ -> "the probe ended before the storm did";
            case Invalidation.Stored(var text) -> text;
        };
    }

    private static String formatLeakedLock(Counterexample.LeakedLock leak) {
        return "order %s%s returned its connection to the pool with a %s. Run %s in finally, which follows the commit or rollback on every path"
                .formatted(
                        leak.orderId(),
                        leak.operationName().equals(OperationSettings.DEFAULT_NAME)
                                ? ""
                                : " (" + leak.operationName() + ")",
                        Names.toExternalName(leak.lock()).replace('-', ' '),
                        leak.lock() == SessionLock.NAMED_LOCK
                                ? "RELEASE_LOCK (MySQL) or pg_advisory_unlock (PostgreSQL)"
                                : "UNLOCK TABLES");
    }

    private static String formatAssertionRows(List<String> values) {
        if (values.size() != 1) {
            return values.isEmpty() ? "no row" : "several rows";
        }
        return values.getFirst().equals("0") ? "false" : values.getFirst();
    }

    private static String formatArguments(Map<String, String> arguments) {
        return arguments.isEmpty()
                ? ""
                : arguments.entrySet().stream()
                        .map(argument -> ":" + argument.getKey() + " = " + argument.getValue())
                        .collect(joining(", ", ", given ", ""));
    }

    private static String formatMismatch(Counterexample.StockMismatch mismatch) {
        Race race = mismatch.race();
        return "product %s went from %s to %s, with %s sold"
                        .formatted(
                                mismatch.product(),
                                Formats.formatCount(mismatch.before()),
                                Formats.formatCount(mismatch.after()),
                                Formats.formatCount(mismatch.soldUnits(), "unit"))
                + (mismatch.unknownUnits() == 0
                        ? ""
                        : " and " + Formats.formatCount(mismatch.unknownUnits()) + " in orders with an unknown outcome")
                + (race == null ? "" : "; " + formatRace(race));
    }

    private static String formatRace(Race race) {
        return "orders %s and %s both read %s for product %s"
                .formatted(
                        Math.min(race.first().order(), race.second().order()),
                        Math.max(race.first().order(), race.second().order()),
                        Formats.formatCount(race.stockRead()),
                        race.product());
    }
}
