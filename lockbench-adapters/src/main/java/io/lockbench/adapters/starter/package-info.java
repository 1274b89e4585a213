/** The starter scenarios of {@code lockbench init}, and the conversion of a curl command to one. */
@NullMarked
package io.lockbench.adapters.starter;

import org.jspecify.annotations.NullMarked;
