/** Fault definitions, their scheduling during a storm, and reports of their effects. */
@NullMarked
package io.lockbench.domain.fault;

import org.jspecify.annotations.NullMarked;
