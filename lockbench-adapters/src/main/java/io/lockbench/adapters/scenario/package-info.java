/** Parses scenario files and overrides into a scenario, and reports the location of each error. */
@NullMarked
package io.lockbench.adapters.scenario;

import org.jspecify.annotations.NullMarked;
