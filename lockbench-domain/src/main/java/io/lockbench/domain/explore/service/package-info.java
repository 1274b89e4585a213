/** The actors of a started service: HTTP requests, whose statements and commands a proxy holds. */
@NullMarked
package io.lockbench.domain.explore.service;

import org.jspecify.annotations.NullMarked;
