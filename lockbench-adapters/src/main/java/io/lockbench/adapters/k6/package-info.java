/** Converts the raw output of the k6 scripts to a result, using the same recorders and audit as a run. */
@NullMarked
package io.lockbench.adapters.k6;

import org.jspecify.annotations.NullMarked;
