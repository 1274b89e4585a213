/** The settings and capabilities of each workload. */
@NullMarked
package io.lockbench.domain.workload;

import org.jspecify.annotations.NullMarked;
