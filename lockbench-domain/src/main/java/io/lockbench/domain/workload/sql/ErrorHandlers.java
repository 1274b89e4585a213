package io.lockbench.domain.workload.sql;

import io.lockbench.domain.Names;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code on-error} entries of a step, with their keys in the standard spelling. */
record ErrorHandlers(Map<String, Step.Then> actionsByKey) {
    /** A vendor code or a SQLSTATE. Five digits can be either. */
    private static final Pattern CODE = Pattern.compile("[1-9]\\d{0,4}|(?=.*\\d)\\p{Alnum}{5}");

    private static final List<String> CLASS_NAMES =
            EnumSet.range(ErrorClass.DUPLICATE_KEY, ErrorClass.ACCESS_DENIED).stream()
                    .map(Names::toExternalName)
                    .toList();

    /** Throws {@link InvalidInputException} for a key that is not an error class, a vendor code or a SQLSTATE. */
    static ErrorHandlers parseEntries(Map<String, Step.Then> onError) {
        Map<String, Step.Then> actionsByKey = new HashMap<>();
        onError.forEach((key, action) -> actionsByKey.put(
                CODE.matcher(key).matches()
                        ? key.toUpperCase(Locale.ROOT)
                        : Names.resolveName("error class, vendor code or SQLSTATE", key, CLASS_NAMES),
                action));
        return new ErrorHandlers(actionsByKey);
    }

    /** Returns the most specific entry that matches. None matches a lost connection, whose effect is unknown. */
    Optional<Step.Then> findAction(StatementResult.Failure failure) {
        if (actionsByKey.isEmpty() || failure.errorClass() == ErrorClass.CONNECTION_FAILURE) {
            return Optional.empty();
        }
        return Stream.of(
                        String.valueOf(failure.vendorCode()),
                        failure.sqlState(),
                        Names.toExternalName(failure.errorClass()))
                .flatMap(key -> Stream.ofNullable(actionsByKey.get(key)))
                .findFirst();
    }

    /** Returns whether an entry continues in the transaction of the statement that failed. */
    boolean canContinueTransaction(Transaction.Retry retry) {
        return actionsByKey.values().stream()
                .anyMatch(action -> action == Step.Then.RETRY
                        ? retry == Transaction.Retry.SAME_TRANSACTION
                        : action.canUseTransaction());
    }
}
