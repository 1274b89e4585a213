package io.lockbench.domain.workload.order;

import io.lockbench.domain.load.Target;

/** A target whose invocations are orders. */
public interface OrderTarget extends Target<Order, OrderResult> {}
