/** Samples a database's sessions during a storm, and summarizes their lock waits and idle transactions. */
@NullMarked
package io.lockbench.domain.activity;

import org.jspecify.annotations.NullMarked;
