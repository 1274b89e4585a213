/** Sends the load to a shop in this same process. */
@NullMarked
package io.lockbench.adapters.inprocess;

import org.jspecify.annotations.NullMarked;
