/** One subpackage per external system. Subpackages share only this package, and never import each other. */
@NullMarked
package io.lockbench.adapters;

import org.jspecify.annotations.NullMarked;
