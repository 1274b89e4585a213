/** Orders, and the admission and retries that the workloads share. */
@NullMarked
package io.lockbench.domain.workload.order;

import org.jspecify.annotations.NullMarked;
