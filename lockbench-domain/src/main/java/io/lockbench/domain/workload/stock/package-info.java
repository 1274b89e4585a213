/** The ports to the stock tables, and their audit. */
@NullMarked
package io.lockbench.domain.workload.stock;

import org.jspecify.annotations.NullMarked;
