/** The dialect of PostgreSQL, through pgjdbc. */
@NullMarked
package io.lockbench.adapters.jdbc.postgresql;

import org.jspecify.annotations.NullMarked;
