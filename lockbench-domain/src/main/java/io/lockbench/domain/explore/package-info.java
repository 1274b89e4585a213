/** Runs every interleaving of a few actors on a target, and judges each one. */
@NullMarked
package io.lockbench.domain.explore;

import org.jspecify.annotations.NullMarked;
