/** The weighted operations and seeded parameters of a user-defined workload. */
@NullMarked
package io.lockbench.domain.workload.mix;

import org.jspecify.annotations.NullMarked;
