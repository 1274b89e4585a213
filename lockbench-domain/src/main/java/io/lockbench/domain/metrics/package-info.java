/** Records the outcome of each request, and computes metrics with confidence intervals. */
@NullMarked
package io.lockbench.domain.metrics;

import org.jspecify.annotations.NullMarked;
