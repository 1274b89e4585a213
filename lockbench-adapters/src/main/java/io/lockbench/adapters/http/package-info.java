/** Sends the load over HTTP, from an event loop that also schedules the requests. */
@NullMarked
package io.lockbench.adapters.http;

import org.jspecify.annotations.NullMarked;
