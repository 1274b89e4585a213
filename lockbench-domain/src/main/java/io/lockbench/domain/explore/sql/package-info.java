/** The actors of the sql workload: a user's operations, paused before each statement. */
@NullMarked
package io.lockbench.domain.explore.sql;

import org.jspecify.annotations.NullMarked;
