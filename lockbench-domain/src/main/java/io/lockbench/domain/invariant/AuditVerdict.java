package io.lockbench.domain.invariant;

/** The outcome of an audit. */
public enum AuditVerdict {
    PASS,
    FAIL,
    /** No rule was violated, but the load gave too little evidence for a pass. */
    INCONCLUSIVE,
    /** No rule was checked. */
    NONE
}
