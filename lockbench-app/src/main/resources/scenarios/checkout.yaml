question: >-
  Orders take 30 ms with a payment call. We have 3 instances, the database is 1 ms away, and we get 300 orders/s over
  50 products, one of them hot. Which strategy, and what pool size?
strategies: [PESSIMISTIC, GATED_PESSIMISTIC, ATOMIC_UPDATE, RESERVE_THEN_CONFIRM]
vary: {pool.size: [2, 10]}
instances: 3
latency: 1ms
# Product 1 receives 75 orders/s.
stock: {products: 50, hot: 25%, declined: 3%}
# The mean is 30 ms.
hold: {p50: 25ms, p99: 100ms}
# The deadline limits the time that an overloaded variant takes to drain its backlog.
storm: {rate: 300, duration: 2s, deadline: 1500ms}
probe: {rate: 50}
warmup: 4s
repeats: 1
# This seed runs the exclusive holds first. They are overloaded at any CPU speed, and warm up the JVMs for the rest.
seed: 280
expect:
  - each.audit == pass
  - PESSIMISTIC pool.size=10.write_p95_ms > 1000
  - GATED_PESSIMISTIC pool.size=10.write_p95_ms > 1000
  - RESERVE_THEN_CONFIRM pool.size=10.rejected > 0
  - RESERVE_THEN_CONFIRM pool.size=10.placed > PESSIMISTIC pool.size=10.placed
