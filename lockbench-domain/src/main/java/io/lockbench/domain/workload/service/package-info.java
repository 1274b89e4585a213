/** The request templates, response classification and audit for a user's HTTP service. */
@NullMarked
package io.lockbench.domain.workload.service;

import org.jspecify.annotations.NullMarked;
