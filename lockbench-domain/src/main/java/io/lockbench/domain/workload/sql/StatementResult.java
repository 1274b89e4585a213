package io.lockbench.domain.workload.sql;

import io.lockbench.domain.operation.ErrorInfo;
import io.lockbench.domain.operation.Reason;

/** The response to one statement of a user's operation. */
public sealed interface StatementResult {
    /** @param rowCount the number of rows that the statement matched or returned */
    record Success(int rowCount) implements StatementResult {}

    /** @param reason the reason of the attempt if no {@code on-error} entry matches */
    record Failure(ErrorClass errorClass, int vendorCode, String sqlState, Reason reason, ErrorInfo error)
            implements StatementResult {}
}
