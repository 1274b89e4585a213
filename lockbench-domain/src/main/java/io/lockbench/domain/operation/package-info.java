/** Workload-independent types for a request, its outcome and its timings. */
@NullMarked
package io.lockbench.domain.operation;

import org.jspecify.annotations.NullMarked;
