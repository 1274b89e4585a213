package io.lockbench.domain.operation;

/**
 * Which overlap of an operation's requests is evidence that the load could have caused a violation. A pass also needs
 * a placed request of the first role, in this order, that any operation has.
 */
public enum RaceRole {
    /**
     * Has a weight and visibly writes. Unless all its requests were refused, a placed one must overlap another of its
     * own, and some request must overlap one of another operation with this role, if there is any.
     */
    WRITER,
    /** Has {@code at} and visibly writes. Its request must overlap one of any role but {@link #NON_WRITER}. */
    TIMED_WRITER,
    /** Has a weight, and there is no {@link #WRITER}. It needs the same overlaps, even if all were refused. */
    POSSIBLE_WRITER,
    /** Needs no overlap. */
    NON_WRITER
}
