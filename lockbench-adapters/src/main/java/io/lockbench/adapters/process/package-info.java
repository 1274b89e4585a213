/** Starts the servers and app instances that a run needs, and terminates them when it ends. */
@NullMarked
package io.lockbench.adapters.process;

import org.jspecify.annotations.NullMarked;
