/** Pools, sessions and tables on any database engine. A {@code SqlDialect} supplies what differs between engines. */
@NullMarked
package io.lockbench.adapters.jdbc;

import org.jspecify.annotations.NullMarked;
