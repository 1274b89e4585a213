/** Prometheus metrics for shops. No label value comes from a caller, so cardinality is bounded. */
@NullMarked
package io.lockbench.adapters.metrics;

import org.jspecify.annotations.NullMarked;
