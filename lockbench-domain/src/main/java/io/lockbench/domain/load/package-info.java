/** Generates the storm and the probe. Nothing here blocks, so a slow target cannot slow the schedule. */
@NullMarked
package io.lockbench.domain.load;

import org.jspecify.annotations.NullMarked;
