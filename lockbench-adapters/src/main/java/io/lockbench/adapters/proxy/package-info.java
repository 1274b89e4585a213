/** Loopback proxies for a database or Redis: one injects faults, and one holds each request for an exploration. */
@NullMarked
package io.lockbench.adapters.proxy;

import org.jspecify.annotations.NullMarked;
