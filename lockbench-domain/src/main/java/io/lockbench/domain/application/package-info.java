/** The use cases, and the ports that they need. */
@NullMarked
package io.lockbench.domain.application;

import org.jspecify.annotations.NullMarked;
