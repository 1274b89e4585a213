/**
 * The composition root, which wires the adapters to the domain. The CLI and the HTTP API both use it to run scenarios.
 */
@NullMarked
package io.lockbench.app.bootstrap;

import org.jspecify.annotations.NullMarked;
