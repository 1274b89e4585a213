/** A strategy with its retries, admission limit and ports. */
@NullMarked
package io.lockbench.domain.workload.stock.shop;

import org.jspecify.annotations.NullMarked;
