/** One file per lock strategy, their ports, and the registry. */
@NullMarked
package io.lockbench.domain.workload.stock.strategy;

import org.jspecify.annotations.NullMarked;
