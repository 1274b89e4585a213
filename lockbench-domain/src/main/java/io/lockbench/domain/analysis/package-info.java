/** Computes metrics per variant from a result's trials, checks the expectations, and generates diagnoses. */
@NullMarked
package io.lockbench.domain.analysis;

import org.jspecify.annotations.NullMarked;
