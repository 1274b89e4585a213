/** The outcomes that clients observed. */
@NullMarked
package io.lockbench.domain.history;

import org.jspecify.annotations.NullMarked;
