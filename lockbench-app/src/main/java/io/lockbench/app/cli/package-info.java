/** The command line. Results go to standard output, and progress and errors to standard error. */
@NullMarked
package io.lockbench.app.cli;

import org.jspecify.annotations.NullMarked;
