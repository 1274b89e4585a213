/** The core of LockBench, free of frameworks and I/O. This package contains the types that all other packages share. */
@NullMarked
package io.lockbench.domain;

import org.jspecify.annotations.NullMarked;
