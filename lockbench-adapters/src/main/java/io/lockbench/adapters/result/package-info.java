/** The run directory, and its result file. */
@NullMarked
package io.lockbench.adapters.result;

import org.jspecify.annotations.NullMarked;
