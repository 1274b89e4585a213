/** A user's own transaction: its steps, and how one order runs them. */
@NullMarked
package io.lockbench.domain.workload.sql;

import org.jspecify.annotations.NullMarked;
