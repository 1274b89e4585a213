/** A shop's locks and counters on Redis. Every key contains the shop's prefix. */
@NullMarked
package io.lockbench.adapters.redis;

import org.jspecify.annotations.NullMarked;
