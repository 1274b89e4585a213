/** Scenarios, their execution plans and their results. */
@NullMarked
package io.lockbench.domain.experiment;

import org.jspecify.annotations.NullMarked;
