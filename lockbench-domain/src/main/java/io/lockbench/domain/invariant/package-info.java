/** The rules of an audit, and its result. */
@NullMarked
package io.lockbench.domain.invariant;

import org.jspecify.annotations.NullMarked;
